import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Selectable } from 'kysely';
import { ATTACHMENT_LIMITS, type Attachment, type AttachmentKind } from '../../../core/contract/files.js';
import { InputError } from '../../../core/errors.js';
import { now } from '../../platform/clock.js';
import type { Tables } from '../../platform/database/tables.js';
import { fieldError, HttpError } from '../../platform/errors.js';
import type { Context, Exchange } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { StoredInput } from './stored-input.js';

export type AttachmentRow = Selectable<Tables['attachments']>;

export const attachmentKey = ({ sha256 }: { sha256: string }): string => `attachments/${sha256}`;

export function attachmentView({ id, name, size, sha256 }: AttachmentRow): Attachment {
  return { id, name, size, sha256 };
}

export function attachmentAsInput(attachment: AttachmentRow): StoredInput {
  return { name: attachment.name, sha256: attachment.sha256, key: attachmentKey(attachment), link: null };
}

/** In the form that the file readers take. */
export async function attachmentFile(
  { storage }: Services,
  attachment: AttachmentRow,
): Promise<{ path: string; name: string }> {
  return { path: await storage.localPath(attachmentKey(attachment)), name: attachment.name };
}

/** Streams the body to storage, and stops at the first byte past the limit. */
export async function receiveAttachment(
  context: Context,
  { name, kind }: { name: string; kind: AttachmentKind },
  { body, headers }: Exchange,
): Promise<AttachmentRow> {
  const limit = ATTACHMENT_LIMITS[kind];
  const tooLarge = () =>
    new HttpError(413, 'core:file.tooLarge', { file: name, megabytes: limit / 1024 ** 2 });
  if (Number(headers['content-length']) > limit) throw tooLarge();

  const folder = join(context.config.home, 'tmp');
  const path = join(folder, randomUUID());
  await mkdir(folder, { recursive: true });
  const hash = createHash('sha256');
  let size = 0;
  async function* measured() {
    for await (const chunk of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limit) throw tooLarge();
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(measured(), createWriteStream(path));
    if (size === 0) throw new InputError('core:upload.empty', { file: name });
    const sha256 = hash.digest('hex');
    await context.storage.moveIn(attachmentKey({ sha256 }), path);
    return await context.db
      .insertInto('attachments')
      .values({ owner_id: context.caller.id, kind, name, size, sha256, created: now(context) })
      .onConflict((conflict) =>
        conflict.columns(['owner_id', 'kind', 'sha256', 'name']).doUpdateSet({ size }),
      )
      .returningAll()
      .executeTakeFirstOrThrow();
  } finally {
    await rm(path, { force: true });
  }
}

/** One of the caller's own attachments, which `field` of the input names. */
export async function requireAttachment(
  { db, caller }: Context,
  field: string,
  id: number,
  kind: AttachmentKind,
): Promise<AttachmentRow> {
  const attachment = await db
    .selectFrom('attachments')
    .selectAll()
    .where('id', '=', id)
    .where('owner_id', '=', caller.id)
    .where('kind', '=', kind)
    .executeTakeFirst();
  if (!attachment) throw fieldError(field, 'server:file.notFound', { id });
  return attachment;
}
