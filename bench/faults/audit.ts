// After the faults: is everything that was acknowledged there, once and whole?
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { hasEnded, type VaryaClient } from '../../src/core/index.js';
import { verify } from '../../src/server/integrations/backup/verify.js';
import type { Config } from '../../src/server/platform/config.js';
import type { Database } from '../../src/server/platform/database/open.js';
import { openConfiguredStorage } from '../../src/server/platform/storage/open.js';
import { check, type Check } from './check.js';
import { checkFollowUps } from './follow-ups.js';
import { factsOf, PRICE_ROUBLES, TOP_UP_ROUBLES, type Entry } from './journal.js';
import type { Laboratory } from './laboratory.js';

const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

async function checkBooks(db: Database, { api }: VaryaClient, journal: Entry[]): Promise<Check[]> {
  const ledger = await db.selectFrom('ledger').selectAll().execute();
  const jobs = await db.selectFrom('jobs').select(['id', 'kind', 'status', 'attempt']).execute();
  const runs = await db.selectFrom('annotation_runs').select('job_id').execute();
  const analyses = jobs.filter(({ kind }) => kind === 'analysis');
  const entries = (jobId: number, kind: string) =>
    ledger.filter((row) => row.job_id === jobId && row.kind === kind).length;
  const payments = factsOf(journal, 'payment');
  // A top-up whose answer the client never got, if it was killed as the run closed.
  const unanswered = ledger.filter(
    (row) => row.kind === 'top_up' && !payments.some(({ key }) => key === row.idempotency_key),
  );
  const done = analyses.filter(({ status }) => status === 'done');
  const due = (payments.length + unanswered.length) * TOP_UP_ROUBLES - done.length * PRICE_ROUBLES;
  const { balance } = await api.accounts.me();
  return [
    await check(
      'Each acknowledged payment is in the ledger once',
      payments,
      ({ key }) => ledger.filter((row) => row.idempotency_key === key).length === 1,
    ),
    await check('Each job has ended', jobs, hasEnded),
    await check(
      'Each analysis was asked for once',
      analyses,
      ({ id }) => factsOf(journal, 'task').filter((task) => task.id === id).length === 1,
    ),
    await check(
      'Each analysis, pair and calling of copy number has one result if done, and none if not',
      jobs.filter(({ kind }) => kind !== 'export'),
      ({ id, status }) => runs.filter(({ job_id }) => job_id === id).length === Number(status === 'done'),
    ),
    await check(
      'Each analysis was charged once, and refunded once if it failed',
      analyses,
      ({ id, status }) => entries(id, 'charge') === 1 && entries(id, 'refund') === Number(status === 'error'),
    ),
    await check(
      'The balance is the payments less the finished analyses',
      [{ balance, due }],
      () => balance === due,
    ),
  ];
}

export async function audit(
  config: Config,
  db: Database,
  lab: Laboratory,
  journal: Entry[],
): Promise<Check[]> {
  const { user } = lab;
  const { planted } = lab.assignment;
  const { api } = user;
  const storage = await openConfiguredStorage(config);
  try {
    const files = await db.selectFrom('files').select(['id', 'status']).execute();
    const { missing, changed, orphaned, files: stored } = await verify(config);
    // A kill between storing a piece of the carrier index and recording it leaves that piece, which nothing reads.
    const strays = orphaned.filter((key) => !key.startsWith('carriers/'));
    const wrong = factsOf(journal, 'wrong').map(({ what }) => what);
    return [
      await check(
        'Each acknowledged file is stored with its bytes',
        factsOf(journal, 'file'),
        async (file) => {
          const isListed = files.some(({ id, status }) => id === file.id && status === 'uploaded');
          return isListed && sha256(await buffer(await storage.read(file.key))) === file.sha256;
        },
      ),
      await check('Each acknowledged decision stands', factsOf(journal, 'decision'), async (decision) => {
        const { results } = await api.variants.list({
          sample_id: decision.sampleId,
          filter: 'in_report = true',
          page_size: 100,
        });
        return results.some(({ id, comment }) => id === decision.variantId && comment === decision.comment);
      }),
      await check('Each export downloads as it did', factsOf(journal, 'export'), async (made) => {
        const reply = await api.exports.download({ id: made.id });
        return sha256(await buffer(reply.body)) === made.sha256;
      }),
      await check(
        'Each sample has exactly the planted variants',
        factsOf(journal, 'sample'),
        async ({ id }) => {
          const { results } = await api.variants.list({ sample_id: id, page_size: 100 });
          return (
            results
              .map((row) => row.id)
              .sort()
              .join() === planted.join()
          );
        },
      ),
      {
        claim: 'No case showed a partial result meanwhile',
        checked: factsOf(journal, 'finished').length,
        failed: wrong,
      },
      {
        claim: '`varya verify` finds nothing missing or changed, and no orphaned upload or result',
        checked: stored,
        failed: [...missing, ...changed, ...strays],
      },
      ...(await checkBooks(db, user, journal)),
      ...(await checkFollowUps(db, lab, journal)),
    ];
  } finally {
    storage.close();
  }
}
