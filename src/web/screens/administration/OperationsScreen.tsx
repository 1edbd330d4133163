import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { useParams } from 'react-router-dom';
import { billing, type Product } from '../../../core/contract/billing.js';
import { formatRoubles } from '../../../core/format/values.js';
import { uniqueKey } from '../../../core/sdk/unique-key.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { openForm } from '../../components/form-dialog.js';
import { useList } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { useLeaveIfMissing } from '../../components/route-objects.js';
import { Ledger } from '../account/Ledger.js';

// One key for each opened form, so that sending it again after a lost reply pays once.
const topUp = (id: number) =>
  openForm({
    title: t('admin:operations.topUp'),
    schema: billing.topUp.input,
    given: { id, idempotency_key: uniqueKey() },
    fields: [
      {
        name: 'amount',
        label: t('admin:operations.amount'),
        type: 'number',
        help: t('admin:operations.amountHelp'),
      },
      { name: 'comment', label: t('web:comment') },
    ],
    submit: (input) => api.billing.topUp(input),
  });

const grant = (id: number) =>
  openForm({
    title: t('admin:operations.grant'),
    schema: billing.grantProduct.input,
    given: { id, idempotency_key: uniqueKey() },
    fields: [
      { name: 'title', label: t('core:field.name') },
      { name: 'total', label: t('admin:operations.processings'), type: 'number' },
      { name: 'expireAt', label: t('web:expires'), type: 'date', nullable: true },
      { name: 'description', label: t('web:billing.description'), type: 'multiline' },
    ],
    submit: (input) => api.billing.grantProduct(input),
  });

async function revoke(id: number, { id: product_id, title, available }: Product): Promise<void> {
  const question = t('admin:operations.revokeQuestion', { title });
  if (await confirm(question, t('admin:operations.revoke'), t('admin:operations.revokeHelp', { available })))
    await change(() => api.billing.revokeProduct({ id, product_id }), t('web:done'));
}

export function OperationsScreen(): ReactNode {
  const { language } = useLanguage();
  const id = Number(useParams().userId);
  const { data: user, error } = useCall(api.users.get, { id });
  useLeaveIfMissing(error, '/administration/users');
  const operations = useList(api.billing.userOperations, () => ({ id }));
  const products = useList(api.billing.userProducts, () => ({ id }), { prefix: 'products_' });
  return (
    <>
      <PageHeader
        title={user?.email ?? t('admin:operations.title')}
        parents={[{ label: t('web:menu.users'), to: '/administration/users' }]}
        status={
          user && <Chip label={`${t('web:billing.balance')}: ${formatRoubles(user.balance, language)}`} />
        }
      />
      <Ledger
        operations={operations}
        products={products}
        productActions={(product) => [
          product.revokedAt === null && {
            label: t('admin:operations.revoke'),
            run: () => revoke(id, product),
          },
        ]}
      >
        <ActionButton variant="outlined" run={() => grant(id)}>
          {t('admin:operations.grant')}
        </ActionButton>
        <ActionButton variant="contained" run={() => topUp(id)}>
          {t('admin:operations.topUp')}
        </ActionButton>
      </Ledger>
    </>
  );
}
