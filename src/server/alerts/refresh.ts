import type { AlertSource } from '../../core/contract/alerts.js';
import { resolveReference } from '../../pipeline/references/registry.js';
import type { Database } from '../database/open.js';
import { fromJson } from '../database/values.js';
import { digestOf } from '../digest.js';
import { batchesOf } from '../mutations/records.js';
import { now, type Services } from '../services.js';
import type { ClassChange, Closed, Comparison } from './change.js';
import { clinvarComparison } from './clinvar.js';
import { databaseComparison } from './databases.js';

/** One comparison that is due. It has no `comparison` where the source cannot be read, and so stays due. */
interface Due {
  sample: Closed;
  source: AlertSource;
  digest: string;
  comparison?: Comparison;
}

/** A sample that was closed as failed has no result to change. */
function closedSamples(db: Database): Promise<Closed[]> {
  return db
    .selectFrom('signed_reports')
    .innerJoin('samples', 'samples.id', 'signed_reports.sample_id')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .innerJoin('annotation_runs', 'annotation_runs.id', 'signed_reports.annotation_run_id')
    .select(['sample_id', 'project_id', 'signed_reports.id as report_id', 'signed_reports.created as signed'])
    .select(['annotation_runs.id as run', 'annotation_runs.storage_prefix', 'sources'])
    .select((eb) => eb.fn.coalesce('samples.reference', 'projects.reference').as('reference'))
    .where('samples.status', 'in', ['positive', 'negative', 'vus'])
    .where('samples.deleted', 'is', null)
    .where('projects.deleted', 'is', null)
    .where(
      'signed_reports.id',
      'in',
      db
        .selectFrom('signed_reports')
        .select((eb) => eb.fn.max('id').as('id'))
        .groupBy('sample_id'),
    )
    .execute();
}

export async function dueComparisons(services: Services): Promise<Due[]> {
  const checks = await services.db.selectFrom('alert_checks').selectAll().execute();
  const done = new Set(checks.map(({ digest }) => digest));
  const shared = new Map<string | number, Comparison | 'unreadable' | undefined>();
  const due: Due[] = [];
  for (const sample of await closedSamples(services.db)) {
    const { reference, project_id } = sample;
    if (!shared.has(project_id)) shared.set(project_id, await databaseComparison(services, project_id));
    if (!shared.has(reference)) {
      const opening = resolveReference(services.config.home, fromJson(reference)).then((found) =>
        clinvarComparison(services, found),
      );
      shared.set(reference, await opening.catch(() => 'unreadable' as const));
    }
    for (const [source, comparison] of [
      ['databases', shared.get(project_id)],
      ['clinvar', shared.get(reference)],
    ] as const) {
      if (comparison === 'unreadable') due.push({ sample, source, digest: '' });
      else if (comparison) {
        const digest = digestOf([sample.report_id, source, comparison.state]);
        if (!done.has(digest)) due.push({ sample, source, digest, comparison });
      }
    }
  }
  return due;
}

/** An alert that still holds keeps its row, and so its dismissal. */
async function saveAlerts(
  services: Services,
  { sample: { sample_id, report_id }, source, digest }: Due,
  changes: ClassChange[],
): Promise<void> {
  await services.db.transaction().execute(async (db) => {
    await db
      .insertInto('alert_checks')
      .values({ sample_id, source, digest })
      .onConflict((conflict) => conflict.columns(['sample_id', 'source']).doUpdateSet({ digest }))
      .execute();
    const earlier = await db
      .selectFrom('alerts')
      .select('id')
      .where((eb) => eb.and({ sample_id, source }))
      .execute();
    const spent = new Set(earlier.map(({ id }) => id));
    for (const batch of batchesOf(changes)) {
      const kept = await db
        .insertInto('alerts')
        .values(
          batch.map((change) => ({
            ...change,
            sample_id,
            report_id,
            source,
            key_hash: digestOf(change.variant_key),
            created: now(services),
          })),
        )
        .onConflict((conflict) =>
          conflict
            .columns(['sample_id', 'report_id', 'source', 'key_hash', 'kind'])
            .doUpdateSet((eb) => ({ later: eb.ref('excluded.later') })),
        )
        .returning('id')
        .execute();
      for (const { id } of kept) spent.delete(id);
    }
    for (const ids of batchesOf([...spent])) await db.deleteFrom('alerts').where('id', 'in', ids).execute();
  });
}

/** Compares every closed sample whose sources have changed. One that fails is logged, and stays due. */
export async function refreshAlerts(services: Services, signal: AbortSignal): Promise<void> {
  for (const due of await dueComparisons(services)) {
    try {
      if (due.comparison) await saveAlerts(services, due, await due.comparison.changesOf(due.sample, signal));
    } catch (error) {
      if (signal.aborted) return;
      services.log.error(
        { err: error, sample: due.sample.sample_id },
        'Could not compare a closed sample with its sources',
      );
    }
  }
}
