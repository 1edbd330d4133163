import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { ReportTemplate, reportTemplates } from '../../../core/contract/reports.js';
import { InputError } from '../../../core/errors.js';
import { translator } from '../../../core/i18n/translate.js';
import { attachmentKey, requireAttachment } from '../../laboratory/attachments/attachments.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { fold, toBit } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { LIST_FIELDS, TEXT_FIELDS } from '../documents/fields.js';
import { starterTemplate } from '../documents/starter.js';
import { DOCX_TYPE } from '../documents/word-xml.js';

const SORT_BY = {
  id: 'report_templates.id',
  name: 'report_templates.folded',
  type_vc: 'type_vc',
  created: 'report_templates.created',
} as const;

const selectTemplates = (db: Database) =>
  db
    .selectFrom('report_templates')
    .innerJoin('attachments', 'attachments.id', 'report_templates.attachment_id')
    .selectAll('report_templates')
    .select(['attachments.name as file_name', 'attachments.size', 'attachments.sha256']);

type TemplateRow = Awaited<ReturnType<ReturnType<typeof selectTemplates>['executeTakeFirstOrThrow']>>;

function templateView({
  id,
  name,
  type_vc,
  is_default,
  created,
  attachment_id,
  file_name,
  size,
  sha256,
}: TemplateRow): ReportTemplate {
  return {
    id,
    name,
    type_vc,
    created,
    default: is_default === 1,
    file: { id: attachment_id, name: file_name, size, sha256 },
  };
}

async function requireTemplate(db: Database, id: number): Promise<ReportTemplate> {
  const row = await selectTemplates(db).where('report_templates.id', '=', id).executeTakeFirst();
  if (!row) throw notFound('report:template.notFound', id);
  return templateView(row);
}

async function checkFile(context: Context, attachmentId: number): Promise<void> {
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
async function columnsOf(db: Database, input: ParsedInputOf<typeof reportTemplates.create>) {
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

async function lockTemplate(db: Database, id: number): Promise<ReportTemplate> {
  await db
    .updateTable('report_templates')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireTemplate(db, id);
}

export const reportTemplateRoutes: Handlers<typeof reportTemplates> = {
  async list({ db }, input) {
    let query = selectTemplates(db);
    if (input.search) query = query.where(contains('report_templates.folded', input.search));
    if (input.type_vc) query = query.where('type_vc', '=', input.type_vc);
    const { count, rows } = await fetchPage(query, input, SORT_BY);
    return { count, results: rows.map(templateView) };
  },

  starter: ({ language }) => ({
    type: DOCX_TYPE,
    name: `starter.${language}.docx`,
    open: async () => Readable.from([await starterTemplate(language)]),
  }),

  fields({ language }) {
    const described = (name: string) => ({ name, label: translator(language)(`report:field.${name}`) });
    const results = [
      ...TEXT_FIELDS.map((name) => ({ ...described(name), columns: [] })),
      ...Object.entries(LIST_FIELDS).map(([name, columns]) => ({
        ...described(name),
        columns: columns.map(described),
      })),
    ];
    return { count: results.length, results };
  },

  async download({ db, storage }, { id }) {
    const { file } = await requireTemplate(db, id);
    return { type: DOCX_TYPE, name: file.name, open: () => storage.read(attachmentKey(file)) };
  },

  async create(context, input) {
    await checkFile(context, input.file);
    return runChange(context, async ({ db }) => {
      const { id } = await db
        .insertInto('report_templates')
        .values({ ...(await columnsOf(db, input)), created: now(context) })
        .returning('id')
        .executeTakeFirstOrThrow();
      return requireTemplate(db, id);
    });
  },

  async update(context, { id, was, ...edits }) {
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
      const columns = await columnsOf(db, { name, type_vc, file, default: isDefault });
      await db.updateTable('report_templates').set(columns).where('id', '=', id).execute();
      return requireTemplate(db, id);
    });
  },

  async remove({ db }, { id }) {
    await requireTemplate(db, id);
    await db.deleteFrom('report_templates').where('id', '=', id).execute();
    return {};
  },
};
