import type { ReactNode } from 'react';
import { TRASH_DAYS, type TrashKind } from '../../../core/contract/trash.js';
import { formatDate, formatDateTime } from '../../../core/format/values.js';
import { change, tellOutcome } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { useLanguage } from '../../app/language.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { SearchField } from '../../components/list-filters.js';
import { useList, type ListState } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { Toggle } from '../../components/Toggle.js';

const kindOf = (list: ListState): TrashKind => (list.text('kind') === 'projects' ? 'projects' : 'samples');

export function TrashScreen(): ReactNode {
  const { t } = useLanguage();
  const { list, query } = useList(api.trash.list, (state) => ({ kind: kindOf(state) }));
  const kind = kindOf(list);
  return (
    <>
      <SectionHeader>
        <Toggle
          label={t('web:menu.trash')}
          options={optionsOf(['samples', 'projects'], 'web:trash')}
          value={kind}
          onChange={(next) => list.set({ kind: next })}
        />
        <SearchField list={list} />
      </SectionHeader>
      <DataTable
        {...{ label: t('web:menu.trash'), query, list, empty: t('web:trash.empty', { days: TRASH_DAYS }) }}
        columns={[
          { field: 'name', label: t('core:field.name'), sorts: true },
          {
            field: 'deleted',
            label: t('web:trash.deleted'),
            width: 170,
            sorts: true,
            show: ({ deleted }) => formatDateTime(deleted),
          },
          {
            field: 'purge_at',
            label: t('web:trash.purgeAt'),
            width: 190,
            show: ({ purge_at }) => formatDate(purge_at),
          },
        ]}
        actions={({ id, name }) => [
          {
            label: t('web:trash.restore'),
            run: () => change(async () => tellOutcome(await api.trash.restore({ kind, ids: [id] }))),
          },
          {
            label: t('web:trash.purge'),
            run: async () =>
              (await confirm(t('web:deleteOne', { name }), t('web:trash.purge'), t('web:trash.purgeHelp'))) &&
              change(async () => tellOutcome(await api.trash.purge({ kind, ids: [id] }), t('web:deleted'))),
          },
        ]}
      />
    </>
  );
}
