import { sql } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { system } from '../../../core/contract/system.js';
import { translate } from '../../../core/i18n/translate.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { UnavailableError } from '../../platform/errors.js';
import { isOwnStorage } from '../../platform/home/storage-marker.js';
import type { Context } from '../../platform/requests/handler.js';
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

/** Whether a browser at this origin may send files to the storage. */
export async function checkStorage(
  context: Pick<Context, 'config' | 'language' | 'ownUrl' | 'storage'>,
  { origin = context.config.VARYA_PUBLIC_URL ?? context.ownUrl() }: ParsedInputOf<typeof system.checkStorage>,
): Promise<OutputOf<typeof system.checkStorage>> {
  const { checkCors } = await import('../../platform/storage/cors.js');
  const { kind, fault } = await checkCors(context.storage, new URL(origin).origin);
  return { kind, fault: fault && translate(context.language, fault) };
}
