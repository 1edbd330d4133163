import type { billing, tariffs } from '../../../core/contract/billing.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireUser } from '../accounts/queries.js';
import { Account } from './account.js';
import { listOperations } from './operations.js';
import { listProducts, tariffsBySize } from './queries.js';
import { grantProduct, revokeProduct, topUp } from './rules.js';
import { createTariff, editTariff, removeTariff } from './tariffs.js';
import { balanceView, productView, tariffView } from './views.js';

export const billingRoutes: Handlers<Omit<typeof billing, 'quote'>> = {
  summary: async (context) => ({ balance: balanceView(await Account.open(context, context.caller.id)) }),
  products: (context, input) => listProducts(context, context.caller.id, input),
  operations: (context, input) => listOperations(context, context.caller.id, input),
  async userProducts(context, input) {
    const user = await requireUser(context, input.id);
    return listProducts(context, user.id, input);
  },
  async userOperations(context, input) {
    const user = await requireUser(context, input.id);
    return listOperations(context, user.id, input);
  },
  topUp,
  grantProduct: async (context, input) => productView(context, await grantProduct(context, input)),
  revokeProduct: async (context, input) => productView(context, await revokeProduct(context, input)),
};

export const tariffRoutes: Handlers<typeof tariffs> = {
  async list({ db }) {
    const results = (await tariffsBySize(db)).map(tariffView);
    return { count: results.length, results };
  },
  create: async ({ db }, tariff) => tariffView(await createTariff(db, tariff)),
  update: async (context, edits) => tariffView(await editTariff(context, edits)),
  async remove({ db }, { id }) {
    await removeTariff(db, id);
    return {};
  },
};
