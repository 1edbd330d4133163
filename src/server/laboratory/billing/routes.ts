import type { billing, Product } from '../../../core/contract/billing.js';
import type { Page } from '../../../core/contract/common.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { InputError } from '../../../core/errors.js';
import { formatRoubles } from '../../../core/format/values.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { contains, fetchPage, only } from '../../platform/database/paging.js';
import { fold } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireMayCredit } from '../accounts/support.js';
import { requireUser } from '../accounts/users.js';
import { PRODUCT_USAGE, toKopecks, toRoubles } from '../money.js';
import { Account, addEntry } from './account.js';
import { listOperations, operationViews } from './operations.js';

async function listProducts(
  context: Context,
  userId: number,
  input: ParsedInputOf<typeof billing.products> & { key?: string; productId?: number },
): Promise<Page<Product>> {
  let query = context.db
    .selectFrom('products')
    .selectAll()
    .select(PRODUCT_USAGE.as('usage'))
    .where('user_id', '=', userId);
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.productId) query = query.where('id', '=', input.productId);
  if (input.key) query = query.where('idempotency_key', '=', input.key);
  const { count, rows } = await fetchPage(query, input, {
    id: 'id',
    title: 'folded',
    createdAt: 'created',
    expireAt: 'expires',
  });
  const results = rows.map(({ id, title, description, created, expires, revoked, total, usage }) => ({
    id,
    title,
    description,
    total,
    usage,
    createdAt: created,
    expireAt: expires,
    revokedAt: revoked,
    available: revoked !== null || (expires !== null && expires <= now(context)) ? 0 : total - usage,
  }));
  return { count, results };
}

export const billingRoutes: Handlers<Omit<typeof billing, 'quote'>> = {
  async summary(context) {
    const account = await Account.open(context, context.caller.id);
    return {
      balance: {
        amount: toRoubles(account.balanceKopecks),
        sample_processing_package: { available: account.prepaidProcessings },
      },
    };
  },
  products: (context, input) => listProducts(context, context.caller.id, input),
  operations: (context, input) => listOperations(context, context.caller.id, input),
  userProducts: async (context, input) =>
    listProducts(context, (await requireUser(context, input.id)).id, input),
  userOperations: async (context, input) =>
    listOperations(context, (await requireUser(context, input.id)).id, input),

  async topUp(context, { id: user_id, amount, comment, idempotency_key }) {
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
  },

  async grantProduct(context, { id, expireAt, ...product }) {
    requireMayCredit(context.caller, await requireUser(context, id));
    const expires = expireAt && new Date(Date.parse(expireAt) + DAY_MS - 1).toISOString();
    if (expires && expires <= now(context)) throw fieldError('expireAt', 'server:billing.alreadyExpired');
    await context.db
      .insertInto('products')
      .values({ ...product, user_id: id, folded: fold(product.title), expires, created: now(context) })
      .onConflict((conflict) => conflict.columns(['user_id', 'idempotency_key']).doNothing())
      .execute();
    return only(
      (await listProducts(context, id, { page: 1, page_size: 1, key: product.idempotency_key })).results,
    );
  },

  async revokeProduct(context, { id, product_id }) {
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
      const [product] = (await listProducts(context, id, { page: 1, page_size: 1, productId: product_id }))
        .results;
      if (!product) throw notFound('server:billing.packageNotFound', product_id);
      return product;
    });
  },
};
