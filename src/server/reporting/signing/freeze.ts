import { randomUUID } from 'node:crypto';
import type { Insertable } from 'kysely';
import { REPORT_FORMATS, type SignedReport } from '../../../core/contract/reports.js';
import { LANGUAGES } from '../../../core/i18n/translate.js';
import type { Tables } from '../../platform/database/tables.js';
import { toJson } from '../../platform/database/values.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { renderReport } from '../documents/render.js';
import type { SignedContent } from '../drafts/content.js';
import { signedData } from './signed-data.js';
import { checksumOf, storeSigned } from './versions.js';

/** Stores a version's files, and has `commit` add its row. Files that no row names are removed again. */
export async function freeze(
  context: VariantReader,
  report: SignedContent,
  commit: (version: Insertable<Tables['signed_reports']>) => Promise<void>,
): Promise<void> {
  const { sample, notes, measured, signing } = report;
  const prefix = `reports/${sample.id}/${randomUUID()}`;
  const files: SignedReport['files'] = [];
  try {
    for (const language of LANGUAGES)
      for (const format of REPORT_FORMATS) {
        const bytes = await renderReport(context, report, format, language);
        files.push(await storeSigned(context, prefix, { language, format }, bytes));
      }
    const content = `${JSON.stringify(signedData(report, files), null, 2)}\n`;
    await commit({
      sample_id: sample.id,
      version: notes.version,
      status: signing.status,
      annotation_run_id: measured?.run.id ?? null,
      amendment_reason: notes.amendment_reason,
      signatures: toJson(signing.signatures),
      storage_prefix: prefix,
      files: toJson(files),
      content,
      content_sha256: checksumOf(Buffer.from(content)),
      created: report.issued,
    });
  } catch (error) {
    // A commit can succeed although its answer is lost, and then the files must stay.
    const kept = await context.db
      .selectFrom('signed_reports')
      .select('id')
      .where('storage_prefix', '=', prefix)
      .executeTakeFirst();
    if (!kept) await context.storage.remove(prefix);
    throw error;
  }
}
