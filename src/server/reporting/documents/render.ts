import { buffer } from 'node:stream/consumers';
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { ReportFormat } from '../../../core/contract/reports.js';
import type { Language } from '../../../core/i18n/translate.js';
import { requireUser } from '../../laboratory/accounts/queries.js';
import { attachmentKey } from '../../laboratory/attachments/content.js';
import type { Context } from '../../platform/requests/handler.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import type { ReportContent } from '../drafts/content.js';
import { gatherDraftLists } from '../drafts/draft-lists.js';
import { starterTemplate } from './starter.js';
import { wordReport } from './wording.js';

/** The caller's own, else the default for the type, else the starter. */
async function templateFor(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  type: MutationType,
  language: Language,
) {
  const chosen = (await requireUser(context, context.caller.id))[`report_template_${type}`] ?? 0;
  const file = await context.db
    .selectFrom('report_templates')
    .innerJoin('attachments', 'attachments.id', 'report_templates.attachment_id')
    .select(['attachments.name', 'attachments.sha256'])
    .where('type_vc', '=', type)
    .where((eb) => eb.or([eb('report_templates.id', '=', chosen), eb('is_default', '=', 1)]))
    .orderBy('is_default')
    .executeTakeFirst();
  if (!file) return { name: 'starter.docx', bytes: await starterTemplate(language) };
  return { name: file.name, bytes: await buffer(await context.storage.read(attachmentKey(file))) };
}

/** The two libraries are loaded on first use, to keep the server's start short. */
export async function renderReport(
  context: VariantReader,
  report: ReportContent,
  format: ReportFormat,
  language: Language,
): Promise<Buffer> {
  const { sample, signing, measured, notes } = report;
  if (format === 'docx') {
    const { renderDocx } = await import('./docx.js');
    return renderDocx(
      await templateFor(context, sample.type_vc, language),
      wordReport(report, language),
      language,
    );
  }
  const withheld = notes.variants.filter(({ is_secondary }) => is_secondary && notes.consent !== 'given');
  const lists =
    signing || !measured
      ? null
      : await gatherDraftLists(
          context,
          measured,
          withheld.map(({ variant_id }) => variant_id),
          notes.consent === 'given',
        );
  return (await import('./pdf.js')).renderPdf(report, language, lists);
}
