import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { EXPORT_DAYS } from '../core/contract/exports.js';
import { TRASH_DAYS } from '../core/contract/trash.js';
import { expireReads } from './integrations/disk/retention.js';
import { measureResults } from './integrations/disk/sizes.js';
import { removeExport } from './integrations/exports/rules.js';
import { adoptGrch37 } from './integrations/system/adopt-grch37.js';
import { beginPurge, finishPurges } from './integrations/trash/purge.js';
import { forgetOldDeliveries } from './integrations/webhooks/rules.js';
import { PURGING } from './laboratory/access/purged.js';
import { finishRemovals } from './laboratory/files/removals.js';
import { removeFile } from './laboratory/files/rules.js';
import { recordEvent } from './platform/audit/trail.js';
import { DAY_MS, now } from './platform/clock.js';
import { onOneServer } from './platform/database/open.js';
import type { Services } from './platform/services.js';
import { refreshAlerts } from './reporting/alerts/refresh.js';
import { removeUnusedBamCopies } from './results/stored-reads/bam-copies.js';
import { removeUnneededGenomes } from './results/stored-reads/genomes.js';
import { updateCarrierIndexSoon } from './review/cohort/index-upkeep.js';

const EVERY_MS = 3_600_000;
const ABANDONED_UPLOAD_DAYS = 7;

/** Removes what has outlived its time. One item that fails is logged, and left for the next round. */
export async function keepHouse(services: Services): Promise<void> {
  const { db, config, log } = services;
  const daysAgo = (days: number) => now(services, -days * DAY_MS);
  const forEach = async <Item>(items: Promise<Item[]>, work: (item: Item) => Promise<unknown>) => {
    for (const item of await items)
      await work(item).catch((error: unknown) =>
        log.error({ err: error }, 'Housekeeping failed for an item'),
      );
  };

  const uploads = db
    .selectFrom('files')
    .selectAll()
    .where('status', '=', 'uploading')
    .where('upload_id', 'is not', null);
  await forEach(uploads.where('touched', '<', daysAgo(ABANDONED_UPLOAD_DAYS)).execute(), (file) =>
    removeFile(services, file, 'error'),
  );
  await forEach(
    db.selectFrom('exports').selectAll().where('created', '<', daysAgo(EXPORT_DAYS)).execute(),
    (row) => removeExport(services, row),
  );

  for (const kind of ['samples', 'projects'] as const) {
    const expired = db
      .selectFrom(kind)
      .select('id')
      .where('deleted', '<=', daysAgo(TRASH_DAYS))
      .where('deleted', '!=', PURGING);
    await forEach(expired.execute(), ({ id }) => {
      const subject =
        kind === 'samples' ? { project_id: null, sample_id: id } : { project_id: id, sample_id: null };
      return beginPurge(services, kind, id, (db) =>
        recordEvent(
          { db, clock: services.clock },
          { action: 'deleted', operation: 'trash.expire', subjects: [subject] },
        ),
      );
    });
  }
  await finishPurges(services).catch((error: unknown) =>
    log.error({ err: error }, 'Could not finish a purge'),
  );

  await finishRemovals(services)
    .then(() => removeUnneededGenomes(services))
    .catch((error: unknown) => log.error({ err: error }, 'Could not free stored files'));
  await removeUnusedBamCopies(config.home);

  for (const table of ['tokens', 'mailed_tokens', 'tries', 'sign_on_attempts'] as const)
    await db.deleteFrom(table).where('expires', '<', now(services)).execute();
  await forgetOldDeliveries(services);
  await adoptGrch37(services);
  // These can take long, and stop by themselves when the server does.
  updateCarrierIndexSoon(services);
  void services.variants.background.run('alerts', (signal) => refreshAlerts(services, signal));
  const logFailure = (error: unknown) => log.error({ err: error }, 'Could not look after stored reads');
  measureResults(services).catch(logFailure);
  services.variants.background.run('retention', (signal) => expireReads(services, signal)).catch(logFailure);

  const temporary = join(config.home, 'tmp');
  await forEach(
    readdir(temporary).catch(() => []),
    async (name) => {
      const path = join(temporary, name);
      if (Date.now() - (await stat(path)).mtimeMs > DAY_MS) await rm(path, { recursive: true, force: true });
    },
  );
}

/** Now and then every hour. Returns the function that stops it, once a round that is under way has ended. */
export function startHousekeeping(services: Services): () => Promise<void> {
  let rounds = Promise.resolve();
  const queueRound = () => {
    rounds = rounds
      .then(() => onOneServer(services, () => keepHouse(services)))
      .catch((error: unknown) => services.log.error({ err: error }, 'Housekeeping failed'));
  };
  queueRound();
  const timer = setInterval(queueRound, EVERY_MS);
  return () => {
    clearInterval(timer);
    return rounds;
  };
}
