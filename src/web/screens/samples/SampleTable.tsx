import { Chip } from '@mui/material';
import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import type { Page } from '../../../core/contract/common.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import { CLOSING_STATUSES, type ClosingStatus, type Sample } from '../../../core/contract/samples.js';
import { api, useSession } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { mayOpen } from '../../app/sections.js';
import { ActionMenu } from '../../components/ActionMenu.js';
import { phenotypeOptions } from '../../components/choices.js';
import { DataTable, type TableProps } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf, PeriodFilter, periodOf, SearchField } from '../../components/list-filters.js';
import { useList, type ListState } from '../../components/list-state.js';
import { Spacer, Toolbar } from '../../components/PageHeader.js';
import { bulkActions, trashing } from './bulk-actions.js';
import { sampleActions } from './sample-actions.js';

export function useSamples(
  project_id?: number,
  enabled = true,
): { list: ListState; query: UseQueryResult<Page<Sample>> } {
  return useList(
    api.samples.list,
    (list) => ({
      project_id,
      phenotypes: oneOf(list, 'phenotype'),
      status: oneOf<ClosingStatus>(list, 'status'),
      known_faults: Boolean(list.text('faults')),
      ...periodOf(list),
    }),
    { enabled, isChanging: ({ results }) => results.some(({ task }) => task && !hasEnded(task)) },
  );
}

interface Props extends Pick<TableProps<Sample>, 'columns' | 'query' | 'empty' | 'wraps'> {
  list: ListState;
  /** Before the filters. */
  children?: ReactNode;
}

/** Samples with their filters, their actions, and the actions on those that are ticked. */
export function SampleTable({ list, empty, children, ...table }: Props): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const selection = useState<number[]>([]);
  const chosen = table.query.data?.results.filter(({ id }) => selection[0].includes(id)) ?? [];
  const ids = chosen.map(({ id }) => id);
  const [projectId, ...otherProjects] = new Set(chosen.map(({ project_id }) => project_id));
  const cluster = `/projects/${projectId}/samples/table-mode`;
  const mayCluster =
    mayOpen(cluster, useSession()?.role ?? 'user') && ids.length > 1 && otherProjects.length === 0;
  const bulk = [
    mayCluster && { label: t('web:cluster.title'), run: () => navigate(`${cluster}?samples=${ids.join()}`) },
    ...bulkActions({ sample_ids: ids }, async () => chosen),
    trashing(
      chosen.map(({ name }) => name),
      () => api.trash.deleteSamples({ ids }),
    ),
  ];
  const isFiltered = ['search', 'phenotype', 'status', 'period', 'faults'].some(list.text);
  return (
    <>
      <Toolbar>
        {children}
        {ids.length > 0 && <ActionMenu label={t('web:chosen', { items: ids.length })} actions={bulk} />}
        <Spacer />
        {list.text('faults') && (
          <Chip color="warning" label={t('faults:filter')} onDelete={() => list.set({ faults: '' })} />
        )}
        <ListFilter
          list={list}
          name="phenotype"
          label={t('web:samples.phenotype')}
          options={phenotypeOptions}
          isSearched
        />
        <ListFilter
          list={list}
          name="status"
          label={t('core:field.status')}
          options={optionsOf(CLOSING_STATUSES, 'core:closing')}
        />
        <PeriodFilter list={list} />
        <SearchField list={list} />
      </Toolbar>
      <DataTable
        {...{ ...table, list, selection }}
        label={t('core:field.samples')}
        empty={isFiltered ? t('web:nothingFound') : empty}
        actions={(sample) => sampleActions(sample, navigate)}
      />
    </>
  );
}
