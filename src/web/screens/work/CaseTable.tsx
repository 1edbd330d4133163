import { Box, Chip } from '@mui/material';
import type { ReactNode } from 'react';
import {
  CASE_STATES,
  PRIORITIES,
  type Case,
  type CaseState,
  type Priority,
} from '../../../core/contract/work.js';
import { caseRemark, dueText, ownDay } from '../../../core/format/work.js';
import { change } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionMenu } from '../../components/ActionMenu.js';
import { projectOptions } from '../../components/choices.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { createdColumn } from '../../components/date-column.js';
import { optionsOf } from '../../components/fields.js';
import { ListFilter, oneOf, SearchField } from '../../components/list-filters.js';
import { useList, type ListState } from '../../components/list-state.js';
import { SectionHeader, Spacer, Toolbar } from '../../components/PageHeader.js';
import { samplePath } from '../../components/route-objects.js';
import { useSelection } from '../../components/selection.js';
import { Toggle } from '../../components/Toggle.js';
import { StateChip } from './CaseChips.js';
import { assigneeOptions, editPlan, planActions } from './plan-forms.js';

/** The page on which a case's next step is taken. */
function placeOf({ id, project, state }: Case): string {
  const sample = samplePath({ id, project_id: project.id });
  if (state === 'no_files' || state === 'uploaded') return `${sample}/report`;
  if (state === 'analysing' || state === 'failed') return `${sample}/coverage/log`;
  return `${sample}/${state === 'analysed' || state === 'in_review' ? 'variants' : 'report'}`;
}

const columns = (): Column<Case>[] => [
  { field: 'name', label: t('core:field.sample'), sorts: true, to: placeOf },
  {
    field: 'project',
    label: t('work:project'),
    sorts: true,
    show: ({ project }) => project.name,
    to: ({ project }) => `/projects/${project.id}/samples`,
  },
  {
    field: 'state',
    label: t('work:state.title'),
    width: 215,
    sorts: true,
    show: (row) => <StateChip shown={row} />,
  },
  {
    field: 'priority',
    label: t('work:priority.title'),
    width: 115,
    sorts: true,
    show: ({ priority }) =>
      priority === 'routine' ? (
        t('work:priority.routine')
      ) : (
        <Chip color={priority === 'urgent' ? 'error' : 'warning'} label={t(`work:priority.${priority}`)} />
      ),
  },
  {
    field: 'due_date',
    label: t('work:due'),
    width: 205,
    sorts: true,
    show: (row) =>
      row.is_overdue ? (
        <Box component="span" sx={{ color: 'error.main', fontWeight: 600 }}>
          {dueText(row, t)}
        </Box>
      ) : (
        dueText(row, t)
      ),
  },
  { field: 'assignee', label: t('work:assignee'), sorts: true, show: ({ assignee }) => assignee?.name },
  { field: 'remark', label: t('work:remark'), show: (row) => caseRemark(row, t) },
  createdColumn(),
];

const everyAssignee = () => assigneeOptions();

const idIn = (list: ListState, name: string) => Number(list.text(name)) || undefined;

function take({ id, assignee }: Case): Promise<void> {
  const assignee_id = client.session.current?.userId;
  return change(
    () => api.work.plan({ id, assignee_id, was: { assignee_id: assignee?.id ?? null } }),
    t('web:saved'),
  );
}

export function CaseTable({ isMine }: { isMine: boolean }): ReactNode {
  useLanguage();
  const listed = useList(
    api.work.list,
    (list) => ({
      ...ownDay(),
      mine: isMine,
      overdue: list.text('only') === 'overdue',
      unassigned: list.text('only') === 'unassigned',
      assignee_id: idIn(list, 'assignee'),
      project_id: idIn(list, 'project'),
      state: oneOf<CaseState>(list, 'state'),
      priority: oneOf<Priority>(list, 'priority'),
    }),
    { isChanging: ({ results }) => results.some(({ state }) => state === 'analysing') },
  );
  const { list, query } = listed;
  const selection = useSelection<Case>('cases', ({ name }) => name);
  const asShown = () =>
    selection.items.map((ticked) => query.data?.results.find(({ id }) => id === ticked.id) ?? ticked);
  const isFiltered = ['only', 'assignee', 'project', 'state', 'priority'].some((name) => list.text(name));
  return (
    <>
      <SectionHeader>
        {selection.items.length > 0 && (
          <ActionMenu
            label={t('work:ticked', { cases: selection.items.length })}
            actions={planActions(selection.items, asShown)}
          />
        )}
        <SearchField list={list} />
      </SectionHeader>
      <Toolbar>
        <Toggle
          label={t('work:only.title')}
          options={optionsOf(['all', 'overdue', ...(isMine ? [] : ['unassigned'])], 'work:only')}
          value={list.text('only') || 'all'}
          onChange={(only) => list.set({ only: only === 'all' ? undefined : only })}
        />
        <Spacer />
        <ListFilter list={list} name="project" label={t('work:project')} options={projectOptions} />
        <ListFilter
          list={list}
          name="state"
          label={t('work:state.title')}
          options={optionsOf(CASE_STATES, 'work:state')}
          width={220}
        />
        <ListFilter
          list={list}
          name="priority"
          label={t('work:priority.title')}
          options={optionsOf(PRIORITIES, 'work:priority')}
          width={150}
        />
        {!isMine && (
          <ListFilter
            list={list}
            name="assignee"
            label={t('work:assignee')}
            options={everyAssignee}
            width={220}
          />
        )}
      </Toolbar>
      <DataTable
        {...listed}
        label={t(isMine ? 'web:menu.mine' : 'web:menu.work')}
        columns={columns()}
        selection={selection}
        empty={t(isFiltered ? 'web:nothingFound' : isMine ? 'work:empty.mine' : 'work:empty.all')}
        actions={(row) => [
          { label: t('work:edit'), run: () => editPlan(row) },
          row.assignee?.id !== client.session.current?.userId && {
            label: t('work:take'),
            run: () => take(row),
          },
        ]}
      />
    </>
  );
}
