import { useState, type ReactNode } from 'react';
import { TIMING } from '../../core/contract/limits.js';
import { CASE_STATES, type Case, type CaseState } from '../../core/contract/work.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { caseRemark, dueText, ownDay } from '../../core/format/work.js';
import { askAssignee, askDueDate, askPriority, plan } from '../actions/plan.js';
import { ListScreen, useSearch } from '../components/ListScreen.js';
import { useEnvironment, type Environment } from '../environment.js';

const SCOPES = ['mine', 'all', 'unassigned', 'overdue'] as const;
const ORDERS = ['priority', 'due_date', 'state', 'name', 'created'] as const;

/** Opens the screen on which the case's next step is taken. */
async function openCase({ client, open }: Environment, { id, project, state }: Case): Promise<void> {
  if (state === 'no_files' || state === 'uploaded')
    return open({ screen: 'samples', project: await client.api.projects.get({ id: project.id }) });
  const sample = await client.api.samples.get({ id });
  if (state === 'awaiting_second') return open({ screen: 'signing', sample });
  return open({ screen: sample.result ? 'variants' : 'log', sample });
}

export function WorkScreen(): ReactNode {
  const environment = useEnvironment();
  const { client, t, act, choose } = environment;
  const query = useSearch();
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('mine');
  const [state, setState] = useState<CaseState | ''>('');
  const [ordering, setOrdering] = useState<(typeof ORDERS)[number]>('priority');
  const [marked, setMarked] = useState<Case[]>([]);
  const isMarked = (row: Case) => marked.some(({ id }) => id === row.id);
  const filter = {
    mine: scope === 'mine',
    unassigned: scope === 'unassigned',
    overdue: scope === 'overdue',
    state: state ? [state] : undefined,
  };

  const planning = (row: Case | undefined, question: typeof askAssignee) => () =>
    act(async () => {
      const said = await plan(environment, marked.length > 0 || !row ? marked : [row], question).catch(
        (error: unknown) => {
          setMarked([]);
          throw error;
        },
      );
      if (said) setMarked([]);
      return said;
    });
  const chooseState = async () => {
    const choices = [
      { value: '' as const, label: t('work:tui.unsigned') },
      ...CASE_STATES.map((value) => ({ value, label: t(`work:state.${value}`) })),
    ];
    setState(
      (await choose<CaseState | ''>({ title: t('work:state.title'), choices, initial: state })) ?? state,
    );
  };
  const chooseOrder = async () => {
    const choices = ORDERS.map((value) => ({ value, label: t(`work:order.${value}`) }));
    setOrdering((await choose({ title: t('work:order.title'), choices, initial: ordering })) ?? ordering);
  };
  const nextScope = () => {
    setMarked([]);
    setScope(SCOPES[(SCOPES.indexOf(scope) + 1) % SCOPES.length]!);
  };
  return (
    <ListScreen<Case>
      query={query}
      source={[scope, state, ordering].join()}
      subtitle={[
        t(`work:only.${scope}`),
        state && t(`work:state.${state}`),
        query.text,
        marked.length > 0 && t('work:ticked', { cases: marked.length }),
      ]
        .filter(Boolean)
        .join(' · ')}
      empty={t(scope === 'mine' && !state ? 'work:tui.empty' : 'tui:nothingFound')}
      refreshMs={() => TIMING.taskPollMs}
      fetchPage={(page, signal) =>
        client.api.work.list({ ...page, ...filter, ...ownDay(), ordering, search: query.text }, { signal })
      }
      columns={[
        {
          label: t('core:field.sample'),
          text: (row) => (isMarked(row) ? '* ' : '') + row.name,
          maxWidth: 24,
        },
        { label: t('work:state.title'), text: (row) => t(`work:state.${row.state}`) },
        { label: t('work:priority.title'), text: (row) => t(`work:priority.${row.priority}`) },
        { label: t('work:due'), text: (row) => dueText(row, t) },
        { label: t('work:assignee'), text: (row) => row.assignee?.name ?? EMPTY_VALUE, maxWidth: 24 },
        { label: t('work:project'), text: (row) => row.project.name, maxWidth: 24 },
      ]}
      footnote={(row) => row && caseRemark(row, t)}
      bindings={(row) => [
        {
          keys: ['Enter'],
          label: 'tui:keys.open',
          isHinted: true,
          run: () => row && act(() => openCase(environment, row)),
        },
        { keys: ['Tab'], label: 'work:keys.scope', isHinted: true, run: nextScope },
        { keys: ['a'], label: 'work:keys.assign', isHinted: true, run: planning(row, askAssignee) },
        { keys: ['d'], label: 'work:keys.due', isHinted: true, run: planning(row, askDueDate) },
        { keys: ['p'], label: 'work:keys.priority', isHinted: true, run: planning(row, askPriority) },
        {
          keys: ['Space'],
          label: 'work:keys.mark',
          run: () =>
            row && setMarked(isMarked(row) ? marked.filter(({ id }) => id !== row.id) : [...marked, row]),
        },
        { keys: ['t'], label: 'work:keys.state', run: () => void chooseState() },
        { keys: ['s'], label: 'work:keys.order', run: () => void chooseOrder() },
      ]}
    />
  );
}
