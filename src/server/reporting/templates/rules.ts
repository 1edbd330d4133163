import { buffer } from 'node:stream/consumers';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { reportTemplates } from '../../../core/contract/reports.js';
import { InputError } from '../../../core/errors.js';
import { attachmentKey } from '../../laboratory/attachments/content.js';
import { requireAttachment } from '../../laboratory/attachments/queries.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fold, toBit } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { lockTemplate, requireTemplate } from './queries.js';

async function checkFile(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  attachmentId: number,
): Promise<void> {
  const attachment = await requireAttachment(context, 'file', attachmentId, 'template');
  const { checkTemplate } = await import('../documents/docx.js');
  await checkTemplate(
    await buffer(await context.storage.read(attachmentKey(attachment))),
    attachment.name,
  ).catch((error: unknown) => {
    throw error instanceof InputError ? fieldError('file', error.key, error.params) : error;
  });
}

/** The columns of a template. If it is the default, no other of its type is any longer. */
async function templateColumns(db: Database, input: ParsedInputOf<typeof reportTemplates.create>) {
  const { name, type_vc, file } = input;
  if (input.default)
    await db.updateTable('report_templates').set({ is_default: 0 }).where('type_vc', '=', type_vc).execute();
  return {
    name,
    folded: fold(name),
    type_vc,
    attachment_id: file,
    is_default: toBit(input.default ?? false),
  };
}

export async function createTemplate(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'storage'>,
  input: ParsedInputOf<typeof reportTemplates.create>,
): Promise<ReplyOf<typeof reportTemplates.create>> {
  await checkFile(context, input.file);
  return runChange(context, async ({ db }) => {
    const { id } = await db
      .insertInto('report_templates')
      .values({ ...(await templateColumns(db, input)), created: now(context) })
      .returning('id')
      .executeTakeFirstOrThrow();
    return requireTemplate(db, id);
  });
}

export async function updateTemplate(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  { id, was, ...edits }: ParsedInputOf<typeof reportTemplates.update>,
): Promise<ReplyOf<typeof reportTemplates.update>> {
  const known = [(await requireTemplate(context.db, id)).file.id, was?.file];
  if (edits.file !== undefined && !known.includes(edits.file)) await checkFile(context, edits.file);
  return runChange(context, async ({ db }) => {
    const earlier = await lockTemplate(db, id);
    const changes = changedFields({ ...earlier, file: earlier.file.id }, edits, was);
    const { name = earlier.name, type_vc = earlier.type_vc, file = earlier.file.id } = changes;
    const isMoved = type_vc !== earlier.type_vc;
    // A template that moves to the other type does not oust that type's default unasked.
    const isDefault = isMoved ? edits.default : (changes.default ?? earlier.default);
    if (isMoved) {
      const choice = `report_template_${earlier.type_vc}` as const;
      await db.updateTable('users').set(choice, null).where(choice, '=', id).execute();
    }
    const columns = await templateColumns(db, { name, type_vc, file, default: isDefault });
    await db.updateTable('report_templates').set(columns).where('id', '=', id).execute();
    return requireTemplate(db, id);
  });
}

export async function removeTemplate(
  { db }: Pick<Services, 'db'>,
  { id }: ParsedInputOf<typeof reportTemplates.remove>,
): Promise<ReplyOf<typeof reportTemplates.remove>> {
  await requireTemplate(db, id);
  await db.deleteFrom('report_templates').where('id', '=', id).execute();
  return {};
}
