import { randomUUID } from 'node:crypto';
import type { Operation, Product } from '../../core/contract/billing.js';
import { formatDate, formatRoubles } from '../../core/format/values.js';
import { decimal, positive } from '../arguments.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { requireListed, requireUser } from '../find.js';
import { fields } from '../output/fields.js';
import { printPages, printRecord } from '../output/table.js';
import { COLUMNS, verb } from '../verb.js';

function packageFields(connected: Connected) {
  const labelled = (key: keyof Product) => ({ key, label: connected.t(`commands/balance:field.${key}`) });
  const counts = fields<Product>(connected, [
    'id',
    ...(['title', 'available', 'usage', 'total'] as const).map(labelled),
  ]);
  const dates = (['expireAt', 'revokedAt'] as const).map((key) => ({
    ...labelled(key),
    value: (row: Product) => row[key],
    text: (row: Product) => formatDate(row[key]?.slice(0, 10)),
  }));
  return [...counts, ...dates];
}

export const verbs = {
  show: verb([COLUMNS], async (connected) => {
    const { amount, sample_processing_package } = (await connected.api.billing.summary()).balance;
    const summary = { balance: amount, prepaid: sample_processing_package.available };
    printRecord(connected, summary, fields(connected, ['balance', 'prepaid']));
  }),

  history: verb<{ user?: string }>(['[user]', COLUMNS], async (connected, { user }) => {
    const { billing } = connected.api;
    const id = user === undefined ? undefined : (await requireUser(connected, user)).id;
    await printPages(
      connected,
      (page) =>
        id
          ? billing.userOperations({ ...page, id, ordering: 'id' })
          : billing.operations({ ...page, ordering: 'id' }),
      fields<Operation>(connected, ['id', 'created', 'kind', 'amount', 'units', 'comment']),
    );
  }),

  'top-up': verb<{ user: string; amount: number; comment?: string }>(
    ['<user>', { usage: '<amount>', parse: decimal }, '--comment <text>'],
    async (connected, { user, amount, comment }) => {
      const { api, t, language } = connected;
      const { id, email } = await requireUser(connected, user);
      await requireConsent(
        connected,
        t('commands/balance:top-up.question', { email, amount: formatRoubles(amount, language) }),
      );
      const operation = await api.billing.topUp(
        { id, amount, comment, idempotency_key: randomUUID() },
        { retry: true },
      );
      printRecord(connected, operation, fields(connected, ['id', 'amount', 'balance']));
    },
  ),

  packages: verb<{ user?: string }>(['[user]', COLUMNS], async (connected, { user }) => {
    const { billing } = connected.api;
    const id = user === undefined ? undefined : (await requireUser(connected, user)).id;
    await printPages(
      connected,
      (page) =>
        id
          ? billing.userProducts({ ...page, id, ordering: 'id' })
          : billing.products({ ...page, ordering: 'id' }),
      packageFields(connected),
    );
  }),

  grant: verb<{ user: string; package: string; analyses: number; expires?: string }>(
    ['<user>', '<package>', { usage: '<analyses>', parse: positive }, '--expires <date>'],
    async (connected, given) => {
      const { id, email } = await requireUser(connected, given.user);
      const product = { title: given.package, total: given.analyses, expireAt: given.expires };
      await requireConsent(
        connected,
        connected.t('commands/balance:grant.question', { email, title: product.title, total: product.total }),
      );
      const granted = await connected.api.billing.grantProduct(
        { ...product, id, idempotency_key: randomUUID() },
        { retry: true },
      );
      printRecord(connected, granted, packageFields(connected));
    },
  ),

  revoke: verb<{ user: string; package: string }>(['<user>', '<package>'], async (connected, given) => {
    const { api, t } = connected;
    const { id, email } = await requireUser(connected, given.user);
    const {
      id: product_id,
      title,
      available,
    } = await requireListed(
      'package',
      given.package,
      (page) => api.billing.userProducts({ ...page, id }),
      (product) => [product.title],
    );
    await requireConsent(connected, t('commands/balance:revoke.question', { email, title, available }));
    printRecord(connected, await api.billing.revokeProduct({ id, product_id }), packageFields(connected));
  }),
};
