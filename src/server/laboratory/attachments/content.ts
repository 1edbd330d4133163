import type { Services } from '../../platform/services.js';
import type { AttachmentRow } from './queries.js';
import type { StoredInput } from './stored-input.js';

export const attachmentKey = ({ sha256 }: { sha256: string }): string => `attachments/${sha256}`;

export function attachmentAsInput(attachment: AttachmentRow): StoredInput {
  return { name: attachment.name, sha256: attachment.sha256, key: attachmentKey(attachment), link: null };
}

/** In the form that the file readers take. */
export async function attachmentFile(
  { storage }: Pick<Services, 'storage'>,
  attachment: AttachmentRow,
): Promise<{ path: string; name: string }> {
  return { path: await storage.localPath(attachmentKey(attachment)), name: attachment.name };
}
