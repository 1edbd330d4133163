import type { ReactNode } from 'react';
import { tariffs, type Tariff } from '../../../core/contract/billing.js';
import { formatDecimal, formatRoubles } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import type { Column } from '../../components/DataTable.js';
import type { Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useListState } from '../../components/list-state.js';
import { AdminList } from './AdminList.js';

const AMOUNTS = ['max_size', 'price', 'excess_size_price'] as const;

function edit(tariff?: Tariff) {
  const fields: Field[] = [
    { name: 'name', label: t('core:field.name') },
    ...AMOUNTS.map((name): Field => ({ name, label: t(`web:billing.${name}`), type: 'number' })),
  ];
  if (!tariff)
    return openForm({
      title: t('admin:tariffs.add'),
      fields,
      schema: tariffs.create.input,
      submit: (input) => api.tariffs.create(input),
    });
  return openForm({
    title: tariff.name,
    fields,
    initial: tariff,
    given: { id: tariff.id },
    schema: tariffs.update.input,
    submit: (input) => api.tariffs.update(input),
  });
}

export function TariffsScreen(): ReactNode {
  const { language } = useLanguage();
  const amounts = AMOUNTS.map((field): Column<Tariff> => ({
    field,
    label: t(`web:billing.${field}`),
    width: 230,
    sorts: true,
    isNumber: true,
    show: (row) => (field === 'max_size' ? formatDecimal : formatRoubles)(row[field], language),
  }));
  return (
    <AdminList
      list={useListState()}
      isWhole
      query={useCall(api.tariffs.list, {}, { isShownInPlace: true })}
      label={t('web:menu.tariffs')}
      empty={t('admin:tariffs.empty')}
      add={{ label: t('admin:tariffs.add'), run: edit }}
      columns={[{ field: 'name', label: t('core:field.name'), sorts: true }, ...amounts]}
      actions={(row) => [
        { label: t('web:edit'), run: () => edit(row) },
        deletion(row.name, () => api.tariffs.remove({ id: row.id })),
      ]}
    />
  );
}
