import { InvalidArgumentError } from 'commander';
import { z } from 'zod';
import type { BulkOutcome } from '../../core/contract/common.js';
import { LIMITS } from '../../core/contract/limits.js';
import { planOf, PRIORITIES, type Case, type CaseState, type Priority } from '../../core/contract/work.js';
import { InputError } from '../../core/errors.js';
import { formatDate, isoDate } from '../../core/format/values.js';
import { caseRemark, ownDay } from '../../core/format/work.js';
import type { Translate } from '../../core/i18n/translate.js';
import { allPages } from '../../core/sdk/lookups.js';
import type { Connected } from '../connect.js';
import { requireProject, requireSamples, sampleOf } from '../find.js';
import { printBulk } from '../output/bulk.js';
import { fields } from '../output/fields.js';
import { printPages, printRecord, type TableColumn } from '../output/table.js';
import { COLUMNS, list, LISTING, ONE_SAMPLE, oneOf, verb, type Listing, type OneSample } from '../verb.js';

const ORDERS = ['priority', 'due_date', 'state', 'name', 'project', 'assignee', 'created'] as const;
/** Clears an assignee or a due date. */
const NONE = 'none';

function columns(connected: Connected): TableColumn<Case>[] {
  const { t } = connected;
  const all = fields<Case>(connected, [
    'id',
    'name',
    'project',
    { key: 'state', label: t('work:state.title'), words: 'work:state.' },
    { key: 'priority', label: t('work:priority.title'), words: 'work:priority.' },
    { key: 'due_date', label: t('work:due') },
    { key: 'is_overdue', label: t('work:only.overdue') },
    { key: 'assignee', label: t('work:assignee'), value: ({ assignee }) => assignee?.email },
  ]);
  return all.map((column) =>
    column.key === 'due_date' ? { ...column, text: (row) => formatDate(row.due_date) } : column,
  );
}

function dueDate(text: string, t: Translate): string {
  if (text === NONE || z.iso.date().safeParse(isoDate(text)).success) return isoDate(text);
  throw new InvalidArgumentError(t('commands/work:notDate'));
}

async function assigneeId({ api }: Connected, given: string): Promise<number> {
  if (given === 'me') return (await api.accounts.me()).id;
  const person = (await api.work.assignees()).results.find(
    ({ email }) => email === given.trim().toLowerCase(),
  );
  if (!person) throw new InputError('commands/work:noPerson', { given });
  return person.id;
}

/** With none named, those of the project that are not signed. */
async function casesNamed(
  connected: Connected,
  names: string[],
  project: string | undefined,
): Promise<Case[]> {
  const { work } = connected.api;
  if (names.length === 0 && project !== undefined) {
    const { id } = await requireProject(connected, project);
    return allPages((page) => work.list({ ...page, project_id: id, ordering: 'id' }));
  }
  const cases = [];
  for (const { id } of await requireSamples(connected, names, project)) cases.push(await work.get({ id }));
  return cases;
}

interface Filter extends Listing {
  mine?: boolean;
  unassigned?: boolean;
  overdue?: boolean;
  assignee?: string;
  project?: string;
  state?: CaseState[];
  priority?: Priority;
  sort?: (typeof ORDERS)[number];
}

interface Changes {
  samples: string[];
  project?: string;
  assignee?: string;
  due?: string;
  priority?: Priority;
}

export const verbs = {
  list: verb<Filter>(
    [
      '--mine',
      '--unassigned',
      '--overdue',
      '--assignee <email>',
      '--project <name>',
      list('--state <states>'),
      oneOf('--priority <priority>', PRIORITIES),
      oneOf('--sort <field>', ORDERS),
      ...LISTING,
    ],
    async (connected, { assignee, project, priority, sort, mine, unassigned, overdue, state, search }) => {
      const query = {
        ...ownDay(),
        assignee_id: assignee === undefined ? undefined : await assigneeId(connected, assignee),
        project_id: project === undefined ? undefined : (await requireProject(connected, project)).id,
        priority: priority && [priority],
        ordering: sort,
        mine,
        unassigned,
        overdue,
        state,
        search,
      };
      await printPages(
        connected,
        (page) => connected.api.work.list({ ...query, ...page }),
        columns(connected),
      );
    },
  ),

  show: verb<OneSample>([...ONE_SAMPLE, COLUMNS], async (connected, given) => {
    const shown = await connected.api.work.get({ id: (await sampleOf(connected, given)).id, ...ownDay() });
    printRecord(connected, shown, columns(connected));
    const remark = caseRemark(shown, connected.t);
    if (remark) connected.say(remark);
  }),

  set: verb<Changes>(
    [
      '[samples...]',
      '--project <name>',
      '--assignee <email>',
      { usage: '--due <date>', parse: dueDate },
      oneOf('--priority <priority>', PRIORITIES),
    ],
    async (connected, { samples, project, assignee, due, priority }) => {
      const { api, t } = connected;
      if ((assignee ?? due ?? priority) === undefined) throw new InputError('commands/work:set.nothing');
      const assignee_id =
        assignee === NONE ? null : assignee === undefined ? undefined : await assigneeId(connected, assignee);
      const changes = { assignee_id, due_date: due === NONE ? null : due, priority };
      const cases = await casesNamed(connected, samples, project);
      const outcome: BulkOutcome = { results: [], failed: 0, detail: null };
      for (let start = 0; start < cases.length; start += LIMITS.batchItems) {
        const batch = cases.slice(start, start + LIMITS.batchItems);
        const seen = Object.fromEntries(batch.map((each) => [each.id, planOf(each)]));
        const { results, failed } = await api.work.planMany({
          ...changes,
          ids: batch.map(({ id }) => id),
          seen,
        });
        outcome.results.push(...results);
        outcome.failed += failed;
      }
      if (outcome.failed > 0)
        outcome.detail = t('work:someNotPlanned', { failed: outcome.failed, all: cases.length });
      printBulk(connected, outcome, t('commands/work:set.done', { cases: cases.length }));
    },
  ),
};
