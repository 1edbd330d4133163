import type { ReportTemplate, reportTemplates } from '../../../core/contract/reports.js';
import { translator } from '../../../core/i18n/translate.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { LIST_FIELDS, TEXT_FIELDS } from '../documents/fields.js';
import type { TemplateRow } from './queries.js';

export function templateView({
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

export function templateFields({
  language,
}: Pick<Context, 'language'>): ReplyOf<typeof reportTemplates.fields> {
  const described = (name: string) => ({ name, label: translator(language)(`report:field.${name}`) });
  const results = [
    ...TEXT_FIELDS.map((name) => ({ ...described(name), columns: [] })),
    ...Object.entries(LIST_FIELDS).map(([name, columns]) => ({
      ...described(name),
      columns: columns.map(described),
    })),
  ];
  return { count: results.length, results };
}
