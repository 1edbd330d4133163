import type { Insertable, Selectable } from 'kysely';
import { InputError } from '../../../core/errors.js';
import { formatRoubles } from '../../../core/format/values.js';
import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import type { Events } from '../../platform/events.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { BALANCE_KOPECKS, PRODUCT_USAGE, toKopecks, toRoubles } from '../money.js';
import { priceOf, type Price, type Processing, type TariffRow } from './pricing.js';

type LedgerServices = Pick<Services, 'db' | 'clock'>;
export type LedgerRow = Selectable<Tables['ledger']>;

/** How one analysis would be paid for. */
export interface Payment extends Price {
  /** The package that pays in place of money. */
  productId: number | null;
  dueKopecks: number;
}

export const tariffsBySize = (db: Database): Promise<TariffRow[]> =>
  db.selectFrom('tariffs').selectAll().orderBy('max_bytes').execute();

/** What a user can pay with now. A quote and a charge both go through `pay`, so they cannot differ. */
export class Account {
  private constructor(
    readonly balanceKopecks: number,
    private readonly discount: number,
    /** Support sets the panels' discounts, and so gets none of them. */
    private readonly hasPanelDiscounts: boolean,
    private readonly tariffs: TariffRow[],
    /** The one that expires soonest comes first. */
    private readonly packages: { id: number; left: number }[],
  ) {}

  static async open(services: LedgerServices, userId: number): Promise<Account> {
    const { db } = services;
    const user = await db
      .selectFrom('users')
      .select(['discount', 'role', BALANCE_KOPECKS.as('kopecks')])
      .where('id', '=', userId)
      .executeTakeFirstOrThrow();
    const products = await db
      .selectFrom('products')
      .select(['id', 'total', PRODUCT_USAGE.as('usage')])
      .where('user_id', '=', userId)
      .where('revoked', 'is', null)
      .where((eb) => eb.or([eb('expires', 'is', null), eb('expires', '>', now(services))]))
      .orderBy('expires', (order) => order.asc().nullsLast())
      .orderBy('id')
      .execute();
    const packages = products.map(({ id, total, usage }) => ({ id, left: total - usage }));
    return new Account(
      user.kopecks,
      user.discount,
      user.role !== 'support',
      await tariffsBySize(db),
      packages,
    );
  }

  /** In a transaction: nobody else can move this user's money until it ends. */
  static async lock(services: LedgerServices, userId: number): Promise<Account> {
    await services.db
      .updateTable('users')
      .set((eb) => ({ discount: eb.ref('discount') }))
      .where('id', '=', userId)
      .execute();
    return Account.open(services, userId);
  }

  get prepaidProcessings(): number {
    return this.packages.reduce((sum, { left }) => sum + left, 0);
  }

  /** Packages go before money, and are not spent on what is free. Only this object is changed. */
  pay(processing: Processing): Payment {
    const panelDiscount = this.hasPanelDiscounts ? processing.panelDiscount : 0;
    const price = priceOf(this.tariffs, this.discount, { ...processing, panelDiscount });
    const prepaid = price.kopecks > 0 ? this.packages.find(({ left }) => left > 0) : undefined;
    if (prepaid) prepaid.left -= 1;
    return { ...price, productId: prepaid?.id ?? null, dueKopecks: prepaid ? 0 : price.kopecks };
  }
}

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
async function requireMayPay({ db, caller }: Context, jobId: number): Promise<void> {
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
  context: Context,
  jobId: number,
  processing: Processing,
  maxPrice: number | undefined,
): Promise<number> {
  const { caller, language } = context;
  const account = await Account.lock(context, caller.id);
  const { kopecks, baseKopecks, dueKopecks, productId } = account.pay(processing);
  if (baseKopecks > 0) await requireMayPay(context, jobId);
  if (kopecks === 0) return 0;
  const [cost, balance] = [dueKopecks, account.balanceKopecks].map((sum) =>
    formatRoubles(toRoubles(sum), language),
  ) as [string, string];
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
