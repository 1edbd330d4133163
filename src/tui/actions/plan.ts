import { planOf, PRIORITIES, type Case, type Plan } from '../../core/contract/work.js';
import { VaryaError } from '../../core/errors.js';
import { formatDate, isoDate } from '../../core/format/values.js';
import type { Environment } from '../environment.js';

/** Gives the change, or nothing if the person has backed out. */
type Question = (environment: Environment, cases: [Case, ...Case[]]) => Promise<Plan | undefined>;

export const askAssignee: Question = async ({ client, t, choose }, cases) => {
  const { results } = await client.api.work.assignees({ sample_ids: cases.map(({ id }) => id) });
  const chosen = await choose({
    title: t('work:assignee'),
    initial: cases[0].assignee?.id ?? (await client.api.accounts.me()).id,
    choices: [
      { value: 0, label: t('work:nobody') },
      ...results.map(({ id, name, email }) => ({
        value: id,
        label: name,
        detail: name === email ? undefined : email,
      })),
    ],
  });
  return chosen === undefined ? undefined : { assignee_id: chosen || null };
};

export const askDueDate: Question = async ({ t, ask }, [{ due_date }]) => {
  const typed = await ask({ prompt: t('work:tui.due'), initial: due_date ? formatDate(due_date) : '' });
  return typed === undefined ? undefined : { due_date: isoDate(typed) || null };
};

export const askPriority: Question = async ({ t, choose }, [first]) => {
  const choices = PRIORITIES.map((value) => ({ value, label: t(`work:priority.${value}`) }));
  const priority = await choose({ title: t('work:priority.title'), choices, initial: first.priority });
  return priority && { priority };
};

/** Changes nothing that a colleague has changed since these cases were shown. */
export async function plan(
  environment: Environment,
  [first, ...more]: Case[],
  question: Question,
): Promise<string | undefined> {
  const cases: [Case, ...Case[]] | undefined = first && [first, ...more];
  const changes = cases && (await question(environment, cases));
  if (!changes) return undefined;
  const { results, detail } = await environment.client.api.work.planMany({
    ...changes,
    ids: cases.map(({ id }) => id),
    seen: Object.fromEntries(cases.map((each) => [each.id, planOf(each)])),
  });
  const failed = results.find(({ ok }) => !ok);
  if (!failed) return environment.t('tui:saved');
  const name = cases.find(({ id }) => id === failed.id)?.name;
  throw new VaryaError('core:error.verbatim', {
    text: `${more.length > 0 ? `${detail} ` : ''}${name}: ${failed.detail}`,
  });
}
