import { Link } from '@mui/material';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { InputOf } from '../../../core/contract/endpoint.js';
import type { Project, projects } from '../../../core/contract/projects.js';
import { EMPTY_VALUE, formatDate } from '../../../core/format/values.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { DataTable, type TableColumn } from '../../components/DataTable.js';
import { useListState } from '../../components/list-state.js';
import { PageHeader } from '../../components/PageHeader.js';
import { QueryField } from '../../components/QueryField.js';

export function ProjectsScreen(): ReactNode {
  const { t } = useLanguage();
  const list = useListState();
  const { page, page_size, ordering } = list;
  const input = { page, page_size, ordering, search: list.text('search') } as InputOf<typeof projects.list>;
  const query = useQuery({
    queryKey: ['projects', input],
    queryFn: ({ signal }) => api.projects.list(input, { signal }),
    placeholderData: keepPreviousData,
  });
  const columns = useMemo(
    (): TableColumn<Project>[] => [
      { field: 'id', headerName: t('core:field.id'), width: 70 },
      {
        field: 'name',
        headerName: t('core:field.name'),
        flex: 2,
        renderCell: ({ row }) => (
          <Link component={RouterLink} to={`/projects/${row.id}/samples`}>
            {row.name}
          </Link>
        ),
      },
      { field: 'samples_count', headerName: t('core:field.samples'), type: 'number', width: 120 },
      {
        field: 'panel',
        headerName: t('core:field.panel'),
        flex: 1,
        sortable: false,
        valueGetter: (_, row) => row.panel?.name ?? EMPTY_VALUE,
      },
      { field: 'genome_version', headerName: t('core:field.genome'), flex: 1, sortable: false },
      {
        field: 'owner',
        headerName: t('core:field.owner'),
        flex: 1,
        sortable: false,
        valueGetter: (_, row) => row.owner.email,
      },
      {
        field: 'date',
        headerName: t('core:field.created'),
        width: 120,
        valueGetter: (_, row) => formatDate(row.date),
      },
    ],
    [t],
  );
  return (
    <>
      <PageHeader title={t('web:projects.title')}>
        <QueryField list={list} name="search" label={t('web:search')} />
      </PageHeader>
      <DataTable
        label={t('web:projects.title')}
        {...{ columns, query, list }}
        empty={t(input.search ? 'web:nothingFound' : 'web:projects.empty')}
      />
    </>
  );
}
