import { planOf, PRIORITIES, work, type Case, type Plan } from '../../../core/contract/work.js';
import { ownDay } from '../../../core/format/work.js';
import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import type { Action } from '../../components/ActionMenu.js';
import { tellOutcome } from '../../components/bulk-work.js';
import { optionsOf, type Field, type Option } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { untickEverywhere, type Ticked } from '../../components/selection.js';

export async function assigneeOptions(sample_ids?: number[]): Promise<Option[]> {
  return (await api.work.assignees({ sample_ids })).results.map(({ id, name, email }) => ({
    value: id,
    label: name === email ? email : `${name} (${email})`,
    aliases: [email],
  }));
}

const planFields = (ids: number[]): (Field & { name: keyof Plan })[] => [
  {
    name: 'assignee_id',
    label: t('work:assignee'),
    type: 'one',
    nullable: true,
    options: () => assigneeOptions(ids),
    help: t('work:assigneeHelp'),
  },
  { name: 'due_date', label: t('work:due'), type: 'date', nullable: true },
  {
    name: 'priority',
    label: t('work:priority.title'),
    type: 'one',
    options: optionsOf(PRIORITIES, 'work:priority'),
  },
];

export const editPlan = (shown: Case): Promise<Case | undefined> =>
  openForm({
    title: shown.name,
    fields: planFields([shown.id]),
    initial: planOf(shown),
    given: { id: shown.id, ...ownDay() },
    schema: work.plan.input,
    submit: (input) => api.work.plan(input),
  });

/** One action for each field, so that setting one cannot clear another. `shown` are the cases as their reader saw them. */
export function planActions(items: Ticked[], shown: () => Promise<Case[]> | Case[]): Action[] {
  const ids = items.map(({ id }) => id);
  return planFields(ids).map((field) => ({
    label: t(`work:set.${field.name}`),
    async run() {
      const seen = Object.fromEntries((await shown()).map((each) => [each.id, planOf(each)]));
      const outcome = await openForm({
        title: t('work:setMany', { action: t(`work:set.${field.name}`), cases: ids.length }),
        notice: field.nullable && t('work:emptyClears'),
        success: null,
        fields: [field],
        initial: { priority: 'routine' },
        given: { ids, seen },
        schema: work.planMany.input,
        submit: (input) => api.work.planMany(input),
      });
      if (!outcome) return;
      // A tick holds its case as it was then, which the next edit would take for a colleague's change.
      untickEverywhere('cases', ids);
      tellOutcome(outcome, items, t('web:saved'));
    },
  }));
}

/** For samples that were ticked in a table which does not show their plans. */
export const samplePlanActions = (items: Ticked[]): Action[] =>
  planActions(items, async () => {
    const ids = items.map(({ id }) => id);
    return (await api.work.list({ ids, page_size: ids.length })).results;
  });
