import { Link } from '@mui/material';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { ListedReport } from '../../../core/contract/reports.js';
import { formatDateTime } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { DataTable } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { SearchField } from '../../components/list-filters.js';
import { useList } from '../../components/list-state.js';
import { SectionHeader } from '../../components/PageHeader.js';
import { samplePath } from '../../components/route-objects.js';
import { Toggle } from '../../components/Toggle.js';
import { exportToClinvar } from './clinvar-form.js';
import { signedDownloads } from './downloads.js';

function sampleCell({ sample, project, is_deleted }: ListedReport): ReactNode {
  if (sample.name === null) return t('signing:list.purged');
  if (is_deleted) return t('signing:list.inTrash', { name: sample.name });
  return (
    <Link component={RouterLink} to={`${samplePath({ id: sample.id, project_id: project.id })}/report`}>
      {sample.name}
    </Link>
  );
}

/** Signed reports outlive their samples, and this is the way to those that have no page any more. */
export function SignedReportsScreen(): ReactNode {
  useLanguage();
  const { list, query } = useList(api.reports.signed, (state) => ({
    only_deleted: state.text('of') === 'deleted',
  }));
  return (
    <>
      <SectionHeader>
        <Toggle
          label={t('web:menu.signedReports')}
          options={optionsOf(['all', 'deleted'], 'signing:list.of')}
          value={list.text('of') === 'deleted' ? 'deleted' : 'all'}
          onChange={(of) => list.set({ of })}
        />
        <SearchField list={list} />
        <ActionButton run={exportToClinvar}>{t('exchange:clinvar.title')}</ActionButton>
      </SectionHeader>
      <DataTable<ListedReport>
        label={t('web:menu.signedReports')}
        query={query}
        list={list}
        empty={t('signing:list.empty')}
        idOf={({ number }) => number}
        columns={[
          { field: 'number', label: t('signing:list.number'), width: 110 },
          { field: 'sample', label: t('core:field.sample'), show: sampleCell },
          {
            field: 'project',
            label: t('core:field.project'),
            show: ({ project }) => project.name ?? t('signing:list.purged'),
          },
          {
            field: 'status',
            label: t('web:closing.result'),
            show: ({ status }) => t(`web:closing.as.${status}`),
          },
          {
            field: 'signatures',
            label: t('signing:list.signers'),
            show: ({ signatures }) => signatures.map(({ name }) => name).join(', '),
          },
          {
            field: 'created',
            label: t('web:date'),
            width: 170,
            sorts: true,
            show: ({ created }) => formatDateTime(created),
          },
        ]}
        actions={(report) => signedDownloads(report.sample.id, report)}
      />
    </>
  );
}
