import { Button, Chip } from '@mui/material';
import type { ReactNode } from 'react';
import type { StoredFile } from '../../../core/contract/files.js';
import { formatBytes } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { confirmDeleting, removeAll } from '../../components/bulk-work.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { PeriodFilter, periodOf, SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { useSelection, type Ticked } from '../../components/selection.js';
import { openUploads } from '../../upload/state.js';
import { createdColumn } from '../../components/date-column.js';

const COLOURS = { uploading: 'primary', uploaded: 'success', error: 'error', deleted: 'default' } as const;

export function FilesScreen(): ReactNode {
  const { t, language } = useLanguage();
  const { list, query, all } = useList(api.files.list, (state) => ({
    ...periodOf(state),
    upload_session: state.text('session'),
  }));
  const selection = useSelection('files', (file: StoredFile) => file.original_file_name);
  const { ids } = selection;
  async function remove(items: Ticked[]): Promise<void> {
    if (await confirmDeleting(items, t('web:delete'), t('web:files.deleteHelp')))
      await removeAll('files', items, api.files.removeMany, t('web:deleted'));
  }
  const columns: Column<StoredFile>[] = [
    { field: 'original_file_name', label: t('core:field.file'), sorts: true },
    {
      field: 'samples',
      label: t('core:field.samples'),
      show: ({ samples }) => samples.map(({ name }) => name).join(', '),
      to: ({ samples: [first] }) => first !== undefined && `/projects/${first.project_id}/samples`,
    },
    {
      field: 'client_size',
      label: t('core:field.size'),
      width: 120,
      sorts: true,
      isNumber: true,
      show: ({ client_size }) => formatBytes(client_size, language),
    },
    {
      field: 'status',
      label: t('core:field.status'),
      width: 140,
      show: ({ status, is_link }) => (
        <Chip
          color={COLOURS[status]}
          label={t(`web:files.status.${is_link && status === 'uploaded' ? 'linked' : status}`)}
        />
      ),
    },
    {
      field: 'upload_session',
      label: t('web:files.session'),
      width: 150,
      show: ({ upload_session }) => upload_session?.slice(0, 8),
      to: ({ upload_session }) => `?session=${encodeURIComponent(upload_session ?? '')}`,
    },
    createdColumn({ hasTime: true }),
  ];
  return (
    <>
      <SectionHeader>
        {ids.length > 0 && (
          <ActionButton run={() => remove(selection.items)}>
            {t('web:files.deleteChosen', { items: ids.length })}
          </ActionButton>
        )}
        {list.text('session') && (
          <Chip
            label={`${t('web:files.session')} ${list.text('session').slice(0, 8)}`}
            onDelete={() => list.set({ session: undefined })}
          />
        )}
        <PeriodFilter list={list} />
        <SearchField list={list} />
        <Button variant="contained" onClick={() => openUploads()}>
          {t('web:upload.action')}
        </Button>
      </SectionHeader>
      <DataTable
        label={t('web:menu.files')}
        columns={columns}
        query={query}
        list={list}
        all={all}
        selection={selection}
        empty={t('web:files.empty')}
        actions={({ id, original_file_name: name, status }) => [
          status !== 'deleted' && { label: t('web:delete'), run: () => remove([{ id, name }]) },
        ]}
      />
    </>
  );
}
