import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { ReportTemplate, reportTemplates } from '../../../core/contract/reports.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { templateView } from './views.js';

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

export type TemplateRow = Awaited<ReturnType<ReturnType<typeof selectTemplates>['executeTakeFirstOrThrow']>>;

export function listTemplates(
  { db }: Pick<Services, 'db'>,
  input: ParsedInputOf<typeof reportTemplates.list>,
): Promise<PageOfRows<TemplateRow>> {
  let query = selectTemplates(db);
  if (input.search) query = query.where(contains('report_templates.folded', input.search));
  if (input.type_vc) query = query.where('type_vc', '=', input.type_vc);
  return fetchPage(query, input, SORT_BY);
}

export async function requireTemplate(db: Database, id: number): Promise<ReportTemplate> {
  const row = await selectTemplates(db).where('report_templates.id', '=', id).executeTakeFirst();
  if (!row) throw notFound('report:template.notFound', id);
  return templateView(row);
}

export async function lockTemplate(db: Database, id: number): Promise<ReportTemplate> {
  await db
    .updateTable('report_templates')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireTemplate(db, id);
}
