import type { Selectable } from 'kysely';
import type { AttachmentKind } from '../../../core/contract/files.js';
import { ownership } from '../../platform/caller.js';
import type { Tables } from '../../platform/database/tables.js';
import { fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type AttachmentRow = Selectable<Tables['attachments']>;

/** One of the caller's own attachments, which `field` of the input names. */
export async function requireAttachment(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  field: string,
  id: number,
  kind: AttachmentKind,
): Promise<AttachmentRow> {
  const attachment = await db
    .selectFrom('attachments')
    .selectAll()
    .where('id', '=', id)
    .where((eb) => eb.and(ownership(caller)))
    .where('kind', '=', kind)
    .executeTakeFirst();
  if (!attachment) throw fieldError(field, 'server:file.notFound', { id });
  return attachment;
}
