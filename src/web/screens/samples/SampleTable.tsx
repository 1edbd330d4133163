import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import type { Page } from '../../../core/contract/common.js';
import { ACTIVE_TASK_STATUSES, hasEnded, type TaskStatus } from '../../../core/contract/jobs.js';
import { CLOSING_STATUSES, type ClosingStatus, type Sample } from '../../../core/contract/samples.js';
import { api, useSession } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { mayOpen } from '../../app/sections.js';
import { ActionMenu } from '../../components/ActionMenu.js';
import { phenotypeOptions } from '../../components/choices.js';
import { DataTable, type TableProps } from '../../components/DataTable.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf, PeriodFilter, periodOf, SearchField } from '../../components/list-filters.js';
import { useList, type Listed, type ListState } from '../../components/list-state.js';
import { Spacer, Toolbar } from '../../components/PageHeader.js';
import { useSelection, type Selection } from '../../components/selection.js';
import { bulkActions, trashing, type Chosen } from './bulk-actions.js';
import { clustering, clusterPath } from './clustering.js';
import { sampleActions } from './sample-actions.js';

const ANALYSIS_STATES: Record<string, TaskStatus[] | undefined> = {
  done: ['done'],
  running: [...ACTIVE_TASK_STATUSES],
  error: ['error'],
};

export function useSamples(project_id?: number, enabled = true): Listed<Page<Sample>> {
  return useList(
    api.samples.list,
    (list) => ({
      project_id,
      phenotypes: oneOf(list, 'phenotype'),
      status: oneOf<ClosingStatus>(list, 'status'),
      task_status: ANALYSIS_STATES[list.text('analysis')],
      known_faults: Boolean(list.text('faults')),
      ...periodOf(list),
    }),
    { enabled, isChanging: ({ results }) => results.some(({ task }) => task && !hasEnded(task)) },
  );
}

export const useTickedSamples = (): Selection<Sample> => useSelection('samples', ({ name }: Sample) => name);

interface Props extends Pick<TableProps<Sample>, 'columns' | 'query' | 'all' | 'empty' | 'wraps'> {
  list: ListState;
  /** Before the filters. */
  children?: ReactNode;
}

/** Samples with their filters, their actions, and the actions on those that are ticked. */
export function SampleTable({ list, empty, children, ...table }: Props): ReactNode {
  const { t } = useLanguage();
  const navigate = useNavigate();
  const role = useSession()?.role ?? 'user';
  const selection = useTickedSamples();
  const { ids, items } = selection;
  const chosen: Chosen = { kind: 'samples', items };
  const [projectId = 0, ...otherProjects] = new Set(items.map(({ project_id }) => project_id));
  const mayCluster = mayOpen(clusterPath(projectId), role) && ids.length > 1 && otherProjects.length === 0;
  const bulk = [
    mayCluster && clustering(projectId, items, navigate),
    ...bulkActions(chosen),
    trashing(chosen),
  ];
  const isFiltered = ['search', 'phenotype', 'analysis', 'status', 'period', 'faults'].some(list.text);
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
          name="analysis"
          label={t('web:samples.analysisState.title')}
          options={optionsOf(Object.keys(ANALYSIS_STATES), 'web:samples.analysisState')}
          width={150}
        />
        <ListFilter
          list={list}
          width={150}
          name="status"
          label={t('core:field.status')}
          options={optionsOf(CLOSING_STATUSES, 'core:closing')}
        />
        <PeriodFilter list={list} />
        <SearchField list={list} />
      </Toolbar>
      <DataTable
        {...table}
        list={list}
        selection={selection}
        label={t('core:field.samples')}
        empty={isFiltered ? t('web:nothingFound') : empty}
        actions={(sample) => sampleActions(sample, navigate)}
      />
    </>
  );
}
