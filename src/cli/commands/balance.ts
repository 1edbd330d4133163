import { randomUUID } from 'node:crypto';
import type { Operation } from '../../core/contract/billing.js';
import { formatRoubles } from '../../core/format/values.js';
import { decimal } from '../arguments.js';
import { requireConsent } from '../confirm.js';
import { requireUser } from '../find.js';
import { fields } from '../output/fields.js';
import { printPages, printRecord } from '../output/table.js';
import { COLUMNS, verb } from '../verb.js';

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
};
