import { Stack } from '@mui/material';
import type { ReactNode } from 'react';
import { disk, DISK_PARTS, type ProjectUse } from '../../../core/contract/disk.js';
import { describePreview, describeRetention } from '../../../core/format/disk.js';
import { formatBytes } from '../../../core/format/values.js';
import { change, useCall } from '../../app/calls.js';
import { api, client, useSession } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { openForm } from '../../components/form-dialog.js';
import { SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { Note, Warnings } from '../../components/Section.js';

/** A period is saved only after its author has seen what it removes. */
async function editRetention(was: { days: number | null }): Promise<void> {
  const chosen = await openForm({
    title: t('disk:retention.edit'),
    action: t('disk:retention.next'),
    success: null,
    fields: [
      {
        name: 'days',
        label: t('disk:retention.days'),
        type: 'number',
        nullable: true,
        help: t('disk:retention.help'),
      },
    ],
    initial: was,
    schema: disk.retention.output,
    submit: async ({ days }) => ({
      days,
      lines: days === null ? [] : describePreview(await api.disk.previewRetention({ days }), client.language),
    }),
  });
  if (!chosen) return;
  const { days, lines } = chosen;
  const details = (
    <Stack spacing={1}>
      {lines.map((line) => (
        <div key={line}>{line}</div>
      ))}
    </Stack>
  );
  if (
    days === null ||
    (await confirm(t('disk:retention.question', { days }), t('web:save'), details, { isFinal: true }))
  )
    await change(() => api.disk.setRetention({ days, was }), t('web:saved'));
}

export function DiskScreen(): ReactNode {
  const { language } = useLanguage();
  const isAdmin = useSession()?.role === 'admin';
  const { data: retention } = useCall(api.disk.retention, {});
  const { list, query } = useList(api.disk.usage, undefined, {
    isChanging: ({ unmeasured }) => unmeasured > 0,
  });
  const { total, unmeasured = 0 } = query.data ?? {};
  const sizes = DISK_PARTS.map((field): Column<ProjectUse> => ({
    field,
    label: t(`disk:column.${field}`),
    width: 170,
    sorts: true,
    isNumber: true,
    show: (project) => formatBytes(project[field], language),
  }));
  return (
    <>
      <SectionHeader>
        <SearchField list={list} />
        {isAdmin && retention && (
          <ActionButton variant="outlined" run={() => editRetention(retention)}>
            {t('disk:retention.edit')}
          </ActionButton>
        )}
      </SectionHeader>
      <Note>
        {total && t('disk:total', { size: formatBytes(total.size, language) })}{' '}
        {retention && describeRetention(retention.days, t)}
      </Note>
      <Warnings texts={[unmeasured > 0 && t('disk:unmeasured', { results: unmeasured })]} />
      <DataTable
        label={t('web:menu.disk')}
        query={query}
        list={list}
        empty={t('web:nothingFound')}
        columns={[{ field: 'name', label: t('core:field.project'), sorts: true }, ...sizes]}
      />
    </>
  );
}
