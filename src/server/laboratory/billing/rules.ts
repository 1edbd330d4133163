import type { Insertable } from 'kysely';
import type { billing } from '../../../core/contract/billing.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { InputError } from '../../../core/errors.js';
import { formatRoubles } from '../../../core/format/values.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { only } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold } from '../../platform/database/values.js';
import { fieldError, HttpError, notFound } from '../../platform/errors.js';
import type { Events } from '../../platform/events.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Scope } from '../access/projects.js';
import { requireUser } from '../accounts/queries.js';
import { requireMayCredit } from '../accounts/support.js';
import { toKopecks, toRoubles } from '../money.js';
import { Account, type LedgerServices } from './account.js';
import { operationViews } from './operations.js';
import type { Processing } from './pricing.js';
import { productsOf, type LedgerRow, type ProductRow } from './queries.js';

export function addEntry(
  services: LedgerServices,
  entry: Omit<Insertable<Tables['ledger']>, 'folded' | 'created'>,
): Promise<LedgerRow> {
  return services.db
    .insertInto('ledger')
    .values({ ...entry, folded: fold(entry.comment), created: now(services) })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Support could share a project of its own with an account, top that account up or log in as it, and have it pay. */
async function requireMayPay({ db, caller }: Pick<Context, 'caller' | 'db'>, jobId: number): Promise<void> {
  const owner = await db
    .selectFrom('jobs')
    .innerJoin('samples', 'samples.id', 'jobs.sample_id')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .innerJoin('users', 'users.id', 'projects.owner_id')
    .select(['users.id', 'users.role'])
    .where('jobs.id', '=', jobId)
    .executeTakeFirst();
  if (owner?.role === 'support' && owner.id !== caller.id && caller.role !== 'admin')
    throw new InputError('server:support.ownProject');
}

/** In the transaction that queues the job. `maxPrice` is what the person has agreed to, in roubles. Returns the kopecks taken. */
export async function charge(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'language'>,
  jobId: number,
  processing: Processing,
  maxPrice: number | undefined,
): Promise<number> {
  const { caller, language } = context;
  const account = await Account.lock(context, caller.id);
  const { kopecks, baseKopecks, dueKopecks, productId } = account.pay(processing);
  if (baseKopecks > 0) await requireMayPay(context, jobId);
  if (kopecks === 0) return 0;
  const cost = formatRoubles(toRoubles(dueKopecks), language);
  const balance = formatRoubles(toRoubles(account.balanceKopecks), language);
  if (maxPrice !== undefined && dueKopecks > toKopecks(maxPrice))
    throw new HttpError(409, 'server:billing.priceChanged', { cost });
  if (dueKopecks > account.balanceKopecks)
    throw new HttpError(402, 'core:billing.notEnough', { cost, balance });
  // No sample's name: support reads the ledger.
  const entry = { user_id: caller.id, job_id: jobId, product_id: productId, comment: '' };
  await addEntry(context, {
    ...entry,
    kind: 'charge',
    kopecks: 0 - dueKopecks,
    units: productId === null ? 0 : -1,
  });
  return dueKopecks;
}

/** In the transaction that marks the job as failed, which happens once. */
export async function refund(services: LedgerServices, { jobId }: Events['jobFailed']): Promise<void> {
  const charged = await services.db
    .selectFrom('ledger')
    .selectAll()
    .where((eb) => eb.and({ job_id: jobId, kind: 'charge' }))
    .executeTakeFirst();
  if (!charged) return;
  const { user_id, job_id, product_id, comment } = charged;
  await addEntry(services, {
    user_id,
    job_id,
    product_id,
    comment,
    kind: 'refund',
    kopecks: 0 - charged.kopecks,
    units: 0 - charged.units,
  });
}

/** Sent again with the same key, it adds nothing. */
export async function topUp(
  context: Scope & Pick<Context, 'clock' | 'language'>,
  { id: user_id, amount, comment, idempotency_key }: ParsedInputOf<typeof billing.topUp>,
): Promise<OutputOf<typeof billing.topUp>> {
  requireMayCredit(context.caller, await requireUser(context, user_id));
  const kopecks = toKopecks(amount);
  return runChange(context, async (context) => {
    const { db } = context;
    const { balanceKopecks } = await Account.lock(context, user_id);
    const earlier = await db
      .selectFrom('ledger')
      .selectAll()
      .where((eb) => eb.and({ user_id, idempotency_key }))
      .executeTakeFirst();
    if (earlier && earlier.kopecks !== kopecks) throw new InputError('server:job.keyReused');
    const afterKopecks = balanceKopecks + (earlier ? 0 : kopecks);
    if (afterKopecks < 0)
      throw fieldError('amount', 'server:billing.belowZero', {
        balance: formatRoubles(toRoubles(balanceKopecks), context.language),
      });
    const entry =
      earlier ??
      (await addEntry(context, { user_id, kind: 'top_up', kopecks, units: 0, comment, idempotency_key }));
    return { ...only(await operationViews(context, [entry])), balance: toRoubles(afterKopecks) };
  });
}

export async function grantProduct(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  { id, expireAt, ...product }: ParsedInputOf<typeof billing.grantProduct>,
): Promise<ProductRow> {
  requireMayCredit(context.caller, await requireUser(context, id));
  const expires = expireAt && new Date(Date.parse(expireAt) + DAY_MS - 1).toISOString();
  if (expires && expires <= now(context)) throw fieldError('expireAt', 'server:billing.alreadyExpired');
  await context.db
    .insertInto('products')
    .values({ ...product, user_id: id, folded: fold(product.title), expires, created: now(context) })
    .onConflict((conflict) => conflict.columns(['user_id', 'idempotency_key']).doNothing())
    .execute();
  return productsOf(context.db, id)
    .where('idempotency_key', '=', product.idempotency_key)
    .executeTakeFirstOrThrow();
}

export async function revokeProduct(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  { id, product_id }: ParsedInputOf<typeof billing.revokeProduct>,
): Promise<ProductRow> {
  requireMayCredit(context.caller, await requireUser(context, id));
  return runChange(context, async (context) => {
    const { db } = context;
    // A charge that is under way ends first, and a later one finds the package revoked.
    await Account.lock(context, id);
    await db
      .updateTable('products')
      .set({ revoked: now(context) })
      .where((eb) => eb.and({ id: product_id, user_id: id }))
      .where('revoked', 'is', null)
      .execute();
    const product = await productsOf(db, id).where('id', '=', product_id).executeTakeFirst();
    if (!product) throw notFound('server:billing.packageNotFound', product_id);
    return product;
  });
}
