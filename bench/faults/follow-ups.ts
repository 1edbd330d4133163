// What the server owes with nobody asking: a run's copy number, a tumour's pairing, and its webhooks.
import { ACTIVE_TASK_STATUSES } from '../../src/core/contract/jobs.js';
import { FEWEST_REFERENCES } from '../../src/core/analysis/copy-number.js';
import type { Database } from '../../src/server/platform/database/open.js';
import {
  countedResults,
  countKeysOf,
  type CountedResult,
} from '../../src/server/results/copy-number/queries.js';
import { PanelResults } from '../../src/server/results/copy-number/references.js';
import { check, type Check } from './check.js';
import { factsOf, type Entry } from './journal.js';
import type { Laboratory } from './laboratory.js';

/** Without those whose last job was cut short three times, which wait for a person. */
async function countedSamples(db: Database): Promise<(CountedResult & { isDue: boolean })[]> {
  const failed = await db
    .selectFrom('samples')
    .innerJoin('jobs', 'jobs.id', 'samples.latest_job_id')
    .select('samples.id')
    .where('jobs.status', '=', 'error')
    .execute();
  const [key = ''] = await countKeysOf(db, 'open');
  const panel = new PanelResults(await countedResults(db, key));
  return panel.results
    .filter(({ sampleId }) => !failed.some(({ id }) => id === sampleId))
    .map((result) => ({ ...result, isDue: panel.isDue(result) }));
}

export async function owesNothing(db: Database): Promise<boolean> {
  if ((await countedSamples(db)).some(({ isDue }) => isDue)) return false;
  const active = await db
    .selectFrom('jobs')
    .select('id')
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .execute();
  const unsent = await db
    .selectFrom('webhook_deliveries')
    .select('id')
    .where('delivered', 'is', null)
    .execute();
  return active.length + unsent.length === 0;
}

export async function checkFollowUps(db: Database, lab: Laboratory, journal: Entry[]): Promise<Check[]> {
  const jobs = await db.selectFrom('jobs').selectAll().where('sample_id', 'is not', null).execute();
  const done = (kind: string) => jobs.filter((job) => job.kind === kind && job.status === 'done');
  const events = [...lab.receiver.received.values()];
  const told = events.map(([body = '']) => JSON.parse(body) as { type: string; data: { task_id: number } });
  const ofWebhooks = [
    await check(
      'Each job of a sample was told of by one webhook event, with its true end',
      jobs,
      ({ id, status }) => {
        const types = told.filter(({ data }) => data.task_id === id).map(({ type }) => type);
        return types.join() === (status === 'done' ? 'sample.analysed' : 'sample.failed');
      },
    ),
    await check('An event that came again was the same', events, (bodies) => new Set(bodies).size === 1),
  ];
  // A short run has no pairs, and may end before a sample has its references.
  if (!lab.assignment.isFull) return ofWebhooks;

  const germline = (await countedSamples(db)).filter(({ basis }) => !basis);
  const ledger = await db.selectFrom('ledger').select('job_id').execute();
  const callings = done('copy_number');
  return [
    ...ofWebhooks,
    await check(
      "Each sample's copy number was called against others",
      germline,
      ({ copyNumber }) => copyNumber.offered.length >= FEWEST_REFERENCES,
    ),
    await check(
      'No copy number was called twice from the same references',
      callings,
      ({ payload }) => callings.filter((other) => other.payload === payload).length === 1,
    ),
    await check(
      'Each tumour was paired once, and shows its variants as inherited',
      factsOf(journal, 'pair'),
      async ({ tumourId }) => {
        const filter = 'kind = small and somatic_status = germline';
        const { results } = await lab.user.api.variants.list({ sample_id: tumourId, filter, page_size: 100 });
        const inherited = results.map(({ id }) => id).sort();
        const pairings = done('pair').filter(({ sample_id }) => sample_id === tumourId);
        return pairings.length === 1 && inherited.join() === lab.assignment.planted.join();
      },
    ),
    await check(
      'Neither was charged for',
      [...callings, ...done('pair')],
      ({ id }) => !ledger.some(({ job_id }) => job_id === id),
    ),
  ];
}
