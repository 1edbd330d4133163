import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { DELIVERY_STATUSES, type Delivery, type Webhook } from '../../../core/contract/webhooks.js';
import { formatDateTime } from '../../../core/format/values.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { createdColumn } from '../../components/date-column.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { Warnings } from '../../components/Section.js';

const columns = (): Column<Delivery>[] => [
  createdColumn({ field: 'id', hasTime: true }),
  {
    field: 'type',
    label: t('webhooks:event.title'),
    width: 170,
    show: ({ type }) => t(`webhooks:event.${type}`),
  },
  { field: 'data', label: t('webhooks:data'), show: ({ data }) => JSON.stringify(data) },
  {
    field: 'status',
    label: t('core:field.status'),
    width: 120,
    show: ({ status }) => (
      <Chip color={status === 'delivered' ? 'success' : 'warning'} label={t(`webhooks:status.${status}`)} />
    ),
  },
  { field: 'attempts', label: t('webhooks:attempts'), width: 90, isNumber: true },
  {
    field: 'next_attempt',
    label: t('webhooks:nextAttempt'),
    width: 150,
    show: (row) => formatDateTime(row.next_attempt),
  },
  { field: 'problem', label: t('webhooks:problem.title') },
];

export function Deliveries({ webhook: { id, name, paused_by } }: { webhook: Webhook }): ReactNode {
  useLanguage();
  const listed = useList(
    api.webhooks.deliveries,
    (list) => ({ id, status: oneOf<Delivery['status']>(list, 'status')?.[0] }),
    { isChanging: ({ results }) => results.some(({ status }) => status === 'waiting') },
  );
  const resend = (delivery_ids?: number[]) =>
    change(() => api.webhooks.resend({ id, delivery_ids }), t('web:done'));
  return (
    <>
      <PageHeader title={name} parents={[{ label: t('web:menu.webhooks'), to: '/administration/webhooks' }]}>
        <ListFilter
          list={listed.list}
          name="status"
          label={t('core:field.status')}
          options={optionsOf(DELIVERY_STATUSES, 'webhooks:status')}
        />
        <ActionButton variant="contained" run={() => resend()}>
          {t('webhooks:resendAll')}
        </ActionButton>
      </PageHeader>
      <Warnings texts={[paused_by && t('webhooks:isPaused')]} />
      <DataTable
        {...listed}
        label={t('webhooks:deliveries')}
        columns={columns()}
        empty={t('webhooks:noDeliveries')}
        actions={(row) => [{ label: t('webhooks:resend'), run: () => resend([row.id]) }]}
      />
    </>
  );
}
