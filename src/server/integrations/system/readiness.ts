import { sql } from 'kysely';
import { UnavailableError } from '../../platform/errors.js';
import { isOwnStorage } from '../../platform/home/storage-marker.js';
import type { Services } from '../../platform/services.js';

const PATIENCE_MS = 5000;

function answers(check: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS, false);
    void check
      .then(Boolean, () => false)
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}

/** Anyone may ask, so the answer names the part that is away and nothing more. */
export async function requireReady(services: Pick<Services, 'db' | 'storage'>): Promise<void> {
  if (!(await answers(sql`select 1`.execute(services.db))))
    throw new UnavailableError('server:ready.noDatabase');
  // By its marker, so that a disk that is not mounted counts as away.
  if (!(await answers(isOwnStorage(services)))) throw new UnavailableError('server:ready.noStorage');
}
