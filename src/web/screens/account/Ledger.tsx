import { Box } from '@mui/material';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Operation, Product } from '../../../core/contract/billing.js';
import type { Page } from '../../../core/contract/common.js';
import { formatDate, formatDateTime, formatRoubles } from '../../../core/format/values.js';
import { useLanguage } from '../../app/language.js';
import type { Actions } from '../../components/ActionMenu.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { useListState, type ListState } from '../../components/list-state.js';
import { Spacer, Toolbar } from '../../components/PageHeader.js';
import { samplePath } from '../../components/route-objects.js';
import { Toggle } from '../../components/Toggle.js';

type Listed<Row> = { list: ListState; query: UseQueryResult<Page<Row>> };

/** An account's operations and prepaid packages, one at a time. `children` stand beside the switch. */
export function Ledger({
  operations,
  products,
  productActions,
  children,
}: {
  operations: Listed<Operation>;
  products: Listed<Product>;
  productActions?(product: Product): Actions;
  children: ReactNode;
}): ReactNode {
  const { t, language } = useLanguage();
  const state = useListState();
  const view = state.text('view') === 'products' ? 'products' : 'operations';
  const amountOf = ({ amount, units }: Operation) => (
    <Box component="span" sx={{ color: amount > 0 || units > 0 ? 'success.main' : undefined }}>
      {units ? t('web:billing.units', { units }) : formatRoubles(amount, language)}
    </Box>
  );
  return (
    <>
      <Toolbar>
        <Toggle
          label={t('web:menu.billing')}
          options={optionsOf(['operations', 'products'], 'web:billing')}
          value={view}
          onChange={(next) => state.set({ view: next })}
        />
        <Spacer />
        {children}
      </Toolbar>
      {view === 'operations' ? (
        <DataTable
          key={view}
          {...operations}
          label={t('web:billing.operations')}
          empty={t('web:billing.noOperations')}
          columns={[
            { field: 'id', label: t('core:field.id'), width: 70, sorts: true },
            {
              field: 'created',
              label: t('web:when'),
              width: 150,
              sorts: true,
              show: ({ created }) => formatDateTime(created),
            },
            {
              field: 'kind',
              label: t('core:field.type'),
              width: 130,
              show: ({ kind }) => t(`web:billing.kind.${kind}`),
            },
            {
              field: 'amount',
              label: t('web:billing.amount'),
              width: 150,
              sorts: true,
              isNumber: true,
              show: amountOf,
            },
            {
              field: 'comment',
              label: t('web:comment'),
              to: ({ sample }) => sample && `${samplePath(sample)}/quality`,
            },
          ]}
        />
      ) : (
        <DataTable
          key={view}
          {...products}
          label={t('web:billing.products')}
          empty={t('web:billing.noProducts')}
          actions={productActions}
          columns={[
            { field: 'title', label: t('core:field.name'), sorts: true },
            { field: 'description', label: t('web:billing.description') },
            ...['available', 'usage', 'total'].map((field) => ({
              field,
              label: t(`web:billing.${field}`),
              width: 125,
              isNumber: true,
            })),
            {
              field: 'createdAt',
              label: t('core:field.created'),
              width: 120,
              sorts: true,
              show: ({ createdAt }) => formatDate(createdAt),
            },
            {
              field: 'expireAt',
              label: t('web:expires'),
              width: 130,
              sorts: true,
              show: ({ expireAt }) => formatDate(expireAt?.slice(0, 10)),
            },
            {
              field: 'revokedAt',
              label: t('web:billing.revoked'),
              width: 120,
              show: ({ revokedAt }) => formatDate(revokedAt),
            },
          ]}
        />
      )}
    </>
  );
}
