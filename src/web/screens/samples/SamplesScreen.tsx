import { Link } from '@mui/material';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { InputOf } from '../../../core/contract/endpoint.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import { TIMING } from '../../../core/contract/limits.js';
import type { Sample, samples } from '../../../core/contract/samples.js';
import { formatDate, formatNumber, formatPercent } from '../../../core/format/values.js';
import type { Language, Translate } from '../../../core/i18n/translate.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { DataTable, type TableColumn } from '../../components/DataTable.js';
import { DownloadButton } from '../../components/DownloadButton.js';
import { useListState } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';
import { useRouteProject } from '../../components/route-objects.js';
import { TaskChip, VerdictChip } from './StatusChips.js';

function sampleColumns(t: Translate, language: Language): TableColumn<Sample>[] {
  const figure = (
    field: 'mean_dp' | 'dp30' | 'percent_duplication',
    format: typeof formatPercent,
    width: number,
  ): TableColumn<Sample> => ({
    ...{ field, width, sortable: false, align: 'right', headerAlign: 'right' },
    headerName: t(`core:qc.${field}`),
    valueGetter: (_, row) => format(row.qc?.[field], language),
  });
  return [
    { field: 'id', headerName: t('core:field.id'), width: 70 },
    {
      field: 'name',
      headerName: t('core:field.sample'),
      flex: 1,
      minWidth: 140,
      renderCell: ({ row }) =>
        row.result ? (
          <Link component={RouterLink} to={`${row.id}/variants`}>
            {row.name}
          </Link>
        ) : (
          row.name
        ),
    },
    {
      field: 'type_vc',
      headerName: t('core:field.type'),
      width: 125,
      valueGetter: (_, row) => t(`core:type.${row.type_vc}`),
    },
    {
      field: 'task',
      headerName: t('core:field.task'),
      width: 160,
      sortable: false,
      renderCell: ({ row }) => <TaskChip task={row.task} />,
    },
    {
      field: 'variants_count',
      headerName: t('core:field.variants'),
      type: 'number',
      width: 115,
      valueFormatter: (_, row) => formatNumber(row.variants_count, language),
    },
    figure('mean_dp', formatNumber, 140),
    figure('dp30', formatPercent, 85),
    figure('percent_duplication', formatPercent, 105),
    {
      field: 'verdict',
      headerName: t('core:qc.verdict'),
      width: 115,
      sortable: false,
      renderCell: ({ row }) => <VerdictChip verdict={row.qc?.verdict} />,
    },
    {
      field: 'created',
      headerName: t('core:field.created'),
      width: 105,
      valueGetter: (_, row) => formatDate(row.created),
    },
    {
      field: 'report',
      headerName: t('web:report'),
      width: 95,
      sortable: false,
      renderCell: ({ row }) =>
        row.result && (
          <DownloadButton size="small" open={() => api.reports.download({ id: row.id })}>
            PDF
          </DownloadButton>
        ),
    },
  ];
}

export function SamplesScreen(): ReactNode {
  const { t, language } = useLanguage();
  const { projectId, project } = useRouteProject();
  const list = useListState();
  const { page, page_size, ordering } = list;
  const input = { project_id: projectId, page, page_size, ordering, search: list.text('search') } as InputOf<
    typeof samples.list
  >;
  const query = useQuery({
    // A task's error comes in the request's language.
    queryKey: ['samples', input, language],
    queryFn: ({ signal }) => api.samples.list(input, { signal }),
    enabled: project !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      state.data?.results.some(({ task }) => task && !hasEnded(task)) && TIMING.taskPollMs,
  });
  const columns = useMemo(() => sampleColumns(t, language), [t, language]);
  return (
    <>
      <PageHeader
        title={project?.name ?? t('core:field.samples')}
        parents={[{ label: t('web:projects.title'), to: '/projects' }]}
      >
        <QueryField list={list} name="search" label={t('web:search')} />
      </PageHeader>
      <DataTable
        label={t('core:field.samples')}
        {...{ columns, query, list }}
        empty={t(input.search ? 'web:nothingFound' : 'web:samples.empty')}
      />
    </>
  );
}
