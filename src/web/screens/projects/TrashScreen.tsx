import type { ReactNode } from 'react';
import { TRASH_DAYS, type TrashedItem, type TrashKind } from '../../../core/contract/trash.js';
import { formatDate, formatDateTime } from '../../../core/format/values.js';
import { purgeTrashed } from '../../../core/sdk/long-calls.js';
import { api, client } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { withProgressToast } from '../../app/toast.js';
import { ActionMenu, type Action } from '../../components/ActionMenu.js';
import { confirmDeleting, removeAll } from '../../components/bulk-work.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { SearchField } from '../../components/list-filters.js';
import { useList, type ListState } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { useSelection, type Ticked } from '../../components/selection.js';
import { Toggle } from '../../components/Toggle.js';

const kindOf = (list: ListState): TrashKind => (list.text('kind') === 'projects' ? 'projects' : 'samples');

function actionsOn(kind: TrashKind, items: Ticked[]): Action[] {
  async function purge(): Promise<void> {
    if (await confirmDeleting(items, t('web:trash.purge'), t('web:trash.purgeHelp'), { isFinal: true }))
      await removeAll(
        `trashed ${kind}`,
        items,
        ({ ids }) =>
          withProgressToast((tell) =>
            purgeTrashed(client, { kind, ids }, (percent) => tell(t('core:longCall.purge', { percent }))),
          ),
        t('web:deleted'),
      );
  }
  return [
    {
      label: t('web:trash.restore'),
      run: () => removeAll(`trashed ${kind}`, items, ({ ids }) => api.trash.restore({ kind, ids })),
    },
    { label: t('web:trash.purge'), run: purge },
  ];
}

const columns = (kind: TrashKind): Column<TrashedItem>[] => [
  { field: 'name', label: t('core:field.name'), sorts: true },
  ...(kind === 'samples' ? [{ field: 'project_name', label: t('core:field.project') }] : []),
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
];

export function TrashScreen(): ReactNode {
  useLanguage();
  const listed = useList(api.trash.list, (state) => ({ kind: kindOf(state) }));
  const { list } = listed;
  const kind = kindOf(list);
  const selection = useSelection(`trashed ${kind}`, ({ name }: TrashedItem) => name);
  const { items } = selection;
  return (
    <>
      <SectionHeader>
        {items.length > 0 && (
          <ActionMenu label={t('web:chosen', { items: items.length })} actions={actionsOn(kind, items)} />
        )}
        <Toggle
          label={t('web:menu.trash')}
          options={optionsOf(['samples', 'projects'], 'web:trash')}
          value={kind}
          onChange={(next) => list.set({ kind: next })}
        />
        <SearchField list={list} />
      </SectionHeader>
      <DataTable
        {...listed}
        label={t('web:menu.trash')}
        empty={t('web:trash.empty', { days: TRASH_DAYS })}
        columns={columns(kind)}
        // Until the other kind's rows have come, an id in the table is not one of this kind.
        selection={listed.query.isPlaceholderData ? undefined : selection}
        actions={(item) => (listed.query.isPlaceholderData ? [] : actionsOn(kind, [item]))}
      />
    </>
  );
}
