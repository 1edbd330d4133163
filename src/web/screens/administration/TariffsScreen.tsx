import type { ReactNode } from 'react';
import { tariffs, type Tariff } from '../../../core/contract/billing.js';
import { formatDecimal, formatRoubles } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import type { Column } from '../../components/DataTable.js';
import type { Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { AdminList } from './AdminList.js';

const AMOUNTS = ['max_size', 'price', 'excess_size_price'] as const;

const edit = (tariff?: Tariff) =>
  openForm({
    ...{ title: tariff?.name ?? t('admin:tariffs.add'), initial: tariff, schema: tariffs.create.input },
    fields: [
      { name: 'name', label: t('core:field.name') },
      ...AMOUNTS.map((name): Field => ({ name, label: t(`web:billing.${name}`), type: 'number' })),
    ],
    submit: (input) => (tariff ? api.tariffs.update({ ...input, id: tariff.id }) : api.tariffs.create(input)),
  });

export function TariffsScreen(): ReactNode {
  const { language } = useLanguage();
  const amounts = AMOUNTS.map((field): Column<Tariff> => ({
    ...{ field, label: t(`web:billing.${field}`), width: 230, sorts: true, isNumber: true },
    show: (row) => (field === 'max_size' ? formatDecimal : formatRoubles)(row[field], language),
  }));
  return (
    <AdminList
      {...{
        query: useCall(api.tariffs.list, {}, { isShownInPlace: true }),
        label: t('web:menu.tariffs'),
        empty: t('admin:tariffs.empty'),
      }}
      add={{ label: t('admin:tariffs.add'), run: edit }}
      columns={[{ field: 'name', label: t('core:field.name'), sorts: true }, ...amounts]}
      actions={(row) => [
        { label: t('web:edit'), run: () => edit(row) },
        deletion(row.name, () => api.tariffs.remove({ id: row.id })),
      ]}
    />
  );
}
