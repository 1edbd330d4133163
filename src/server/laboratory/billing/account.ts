import { now } from '../../platform/clock.js';
import type { Services } from '../../platform/services.js';
import { BALANCE_KOPECKS, PRODUCT_USAGE } from '../money.js';
import { priceOf, type Price, type Processing, type TariffRow } from './pricing.js';
import { tariffsBySize } from './queries.js';

export type LedgerServices = Pick<Services, 'db' | 'clock'>;

/** How one analysis would be paid for. */
export interface Payment extends Price {
  /** The package that pays in place of money. */
  productId: number | null;
  dueKopecks: number;
}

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
