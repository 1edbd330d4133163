import { Readable } from 'node:stream';
import { VERSION } from '../../../core/node/package.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { selectEvents } from '../../laboratory/audit-log/queries.js';
import { eventViews } from '../../laboratory/audit-log/views.js';
import { now } from '../../platform/clock.js';
import { only } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context, FileReply } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { reviewOf } from '../../reporting/reports/review.js';
import { signedReports } from '../../reporting/signing/versions.js';
import { loadResults, readResultJson, resultOf } from '../../results/published/results.js';
import { sampleViews } from '../../results/sample-views/views.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { hiddenKeys } from '../../review/secondary/declined.js';

/** Every result that the sample has had. A provenance holds the inputs' checksums and all versions and arguments. */
async function resultsOf(context: Pick<Services, 'db' | 'storage'>, sample: SampleRow): Promise<object[]> {
  const runs = await context.db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .select('annotation_runs.id')
    .where('analyses.sample_id', '=', sample.id)
    .execute();
  const results = [...(await loadResults(context.db, [0, ...runs.map(({ id }) => id)])).values()].sort(
    (a, b) => a.run.id - b.run.id,
  );
  return Promise.all(
    results.map(async (result) => ({
      uuid: result.run.uuid,
      created: result.run.created,
      is_current: result.run.id === sample.annotation_run_id,
      panel: { name: result.analysis.panel_name, ...fromJson(result.analysis.panel_settings) },
      provenance: await readResultJson<object>(context, result, RESULT_FILES.provenance),
    })),
  );
}

async function caseFile(
  context: VariantReader & Pick<Context, 'clock' | 'language'>,
  sample: SampleRow,
): Promise<object> {
  const { db } = context;
  const decisions = await db
    .selectFrom('decisions')
    .innerJoin('users', 'users.id', 'decisions.user_id')
    .select([
      'assembly',
      'variant_key',
      'in_report',
      'decided_by',
      'comment',
      'internal_note',
      'updated',
      'users.email as user',
    ])
    .where('sample_id', '=', sample.id)
    .orderBy('updated')
    .execute();
  const events = await selectEvents(db).where('sample_id', '=', sample.id).orderBy('id').execute();
  const hidden = await hiddenKeys(context, await resultOf(context, sample));
  const namesHidden = (record: object) =>
    JSON.stringify(record)
      .split(/["\\]/)
      .some((text) => hidden.has(text));
  return {
    varya: VERSION,
    exported: now(context),
    sample: only(await sampleViews(context, [sample])),
    results: await resultsOf(context, sample),
    decisions: decisions
      .filter((decision) => !namesHidden(decision))
      .map((decision) => ({ ...decision, in_report: decision.in_report === 1 })),
    review: await reviewOf(context, sample.id),
    signed_reports: await signedReports(db, sample.id),
    trail: await eventViews(
      context,
      events.filter((event) => !namesHidden(event)),
    ),
  };
}

export async function downloadCase(
  context: VariantReader & Pick<Context, 'clock' | 'language'>,
  sample: SampleRow,
): Promise<FileReply> {
  const text = `${JSON.stringify(await caseFile(context, sample), null, 2)}\n`;
  return { type: 'application/json', name: `${sample.name}.case.json`, open: () => Readable.from([text]) };
}
