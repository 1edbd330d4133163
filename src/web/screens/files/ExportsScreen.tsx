import type { ReactNode } from 'react';
import { EXPORT_DAYS } from '../../../core/contract/exports.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import { formatBytes } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { DataTable } from '../../components/DataTable.js';
import { download } from '../../components/download.js';
import { deletion } from '../../components/form-dialog.js';
import { SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { createdColumn } from '../../components/date-column.js';
import { TaskChip } from '../samples/StatusChips.js';

export function ExportsScreen(): ReactNode {
  const { t, language } = useLanguage();
  const { list, query } = useList(api.exports.list, undefined, {
    isChanging: ({ results }) => results.some(({ task }) => !hasEnded(task)),
  });
  return (
    <>
      <SectionHeader>
        <SearchField list={list} />
      </SectionHeader>
      <DataTable
        label={t('web:menu.exports')}
        query={query}
        list={list}
        empty={t('web:export.empty', { days: EXPORT_DAYS })}
        columns={[
          { field: 'name', label: t('core:field.name'), sorts: true },
          {
            field: 'size',
            label: t('core:field.size'),
            width: 120,
            isNumber: true,
            show: ({ size }) => formatBytes(size, language),
          },
          {
            field: 'status',
            label: t('core:field.status'),
            width: 140,
            show: ({ task }) => <TaskChip task={task} />,
          },
          createdColumn({ hasTime: true }),
          {
            field: 'url',
            label: t('core:field.file'),
            width: 130,
            show: ({ id, url }) =>
              url && (
                <ActionButton size="small" run={() => download(api.exports.download({ id }))}>
                  {t('web:download')}
                </ActionButton>
              ),
          },
        ]}
        actions={({ id, name }) => [deletion(name, () => api.exports.remove({ id }))]}
      />
    </>
  );
}
