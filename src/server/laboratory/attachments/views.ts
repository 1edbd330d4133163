import type { Attachment } from '../../../core/contract/files.js';
import type { AttachmentRow } from './queries.js';

export function attachmentView({ id, name, size, sha256 }: AttachmentRow): Attachment {
  return { id, name, size, sha256 };
}
