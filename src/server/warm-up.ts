import type { Services } from './platform/services.js';
import { emptyColumnsOf } from './results/parquet/empty-columns.js';
import { NOTABLE_FROM_VARIANTS } from './results/parquet/notable.js';
import { loadResults } from './results/published/results.js';
import { parquetPath } from './results/variants/variant-view.js';
import { classesJoin } from './review/mutations/classes.js';

/**
 * A server that a command has started is asked for a table and a report the moment that its analysis ends. It loads
 * what they need while it waits for the worker.
 */
export function warmUpDuringFirstJob({
  jobs,
  variants,
  log,
}: Pick<Services, 'jobs' | 'log' | 'variants'>): void {
  const stopListening = jobs.onChange(() => {
    if (!jobs.hasWorkers) return;
    stopListening();
    variants.background
      .run('warm-up', async (signal) => {
        await (await import('./reporting/documents/pdf-parts.js')).loadFonts();
        await variants.use((duckDb) => duckDb.rows('select 1'), signal);
      })
      .catch((error: unknown) => log.warn({ err: error }, 'Could not warm up'));
  });
}

/** About a day's work. */
const WARMED_SAMPLES = 20;

/** A server that stays does at its start what the first table of each of the newest open samples would wait for. */
export function warmUpForReview(services: Services): void {
  const { db, variants, log } = services;
  variants.background
    .run('warm-up', async (signal) => {
      const samples = await db
        .selectFrom('samples')
        .selectAll()
        .where('status', '=', 'open')
        .where('deleted', 'is', null)
        .where('annotation_run_id', 'is not', null)
        .orderBy('annotation_run_id', 'desc')
        .limit(WARMED_SAMPLES)
        .execute();
      const results = await loadResults(
        db,
        samples.map(({ annotation_run_id }) => annotation_run_id ?? 0),
      );
      for (const sample of samples) {
        const result = results.get(sample.annotation_run_id ?? 0);
        // A genome's file may first have to come from a bucket.
        if (!result || result.run.variants_count >= NOTABLE_FROM_VARIANTS) continue;
        const path = await parquetPath(services, result);
        await variants.use((duckDb) => emptyColumnsOf(duckDb, path), signal);
        await classesJoin(services, { ...result, sample });
      }
    })
    .catch((error: unknown) => {
      if (!variants.background.isStopping) log.warn({ err: error }, 'Could not warm up');
    });
}
