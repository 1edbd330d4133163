// A result's files never change, so their sizes are asked of the storage once and kept in its row.
import { fromJson, type Json } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { isReadsFile } from '../../results/published/results.js';

const ROWS_AT_ONCE = 100;
const PATIENCE_MS = 3000;

type Measurer = Pick<Services, 'db' | 'storage' | 'variants'>;

async function sizesOf({ storage }: Measurer, row: { storage_prefix: string; files: Json<string[]> }) {
  const names = new Set(fromJson(row.files));
  const sizes = { reads: 0, other: 0 };
  for await (const { key, size } of storage.list(row.storage_prefix)) {
    const name = key.slice(row.storage_prefix.length + 1);
    if (names.has(name)) sizes[isReadsFile(name) ? 'reads' : 'other'] += size;
  }
  return sizes;
}

const unmeasuredAnalyses = ({ db }: Measurer) => db.selectFrom('analyses').where('other_bytes', 'is', null);
const unmeasuredRuns = ({ db }: Measurer) => db.selectFrom('annotation_runs').where('bytes', 'is', null);

async function measureAll(services: Measurer, signal: AbortSignal): Promise<void> {
  const { db } = services;
  const columns = ['id', 'storage_prefix', 'files'] as const;
  while (!signal.aborted) {
    const analyses = await unmeasuredAnalyses(services).select(columns).limit(ROWS_AT_ONCE).execute();
    const runs = await unmeasuredRuns(services).select(columns).limit(ROWS_AT_ONCE).execute();
    if (analyses.length + runs.length === 0) return;
    for (const row of analyses) {
      const { reads, other } = await sizesOf(services, row);
      // If its reads were removed meanwhile, it is measured again.
      await db
        .updateTable('analyses')
        .set({ reads_bytes: reads, other_bytes: other })
        .where((eb) => eb.and({ id: row.id, files: row.files }))
        .execute();
    }
    for (const row of runs) {
      const { other } = await sizesOf(services, row);
      await db.updateTable('annotation_runs').set({ bytes: other }).where('id', '=', row.id).execute();
    }
  }
}

export const measureResults = (services: Measurer): Promise<void> =>
  services.variants.background.run('sizes', (signal) => measureAll(services, signal));

/** Waits a little for new results to be measured, and gives the number that are still not. */
export async function awaitSizes(services: Measurer): Promise<number> {
  await services.variants.background.attempt('sizes', PATIENCE_MS, (signal) => measureAll(services, signal));
  const { count } = await unmeasuredRuns(services)
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}
