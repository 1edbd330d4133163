import { EDIT_CONFLICT, findConflicts, type Was } from '../../../core/contract/edits.js';
import type { Plan } from '../../../core/contract/work.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { lockSample } from '../../laboratory/access/samples.js';
import { runChange } from '../../platform/database/change.js';
import { fieldError, HttpError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import { canSee, requireCase } from './queries.js';

/** A plan is no part of the report: it leaves a first signature standing, and a signed case can have one too. */
export function planCase(scope: Scope, id: number, plan: Plan, was: Was): Promise<void> {
  return runChange(scope, async (scope) => {
    const { project_id } = await lockSample(scope, id);
    const current = await requireCase(scope, id);
    // The usual sentence would give two ids.
    const conflicts = findConflicts(current, plan, was);
    if (
      current.assignee_email &&
      conflicts[0]?.field === 'assignee_id' &&
      plan.assignee_id !== was?.assignee_id
    )
      throw new HttpError(
        409,
        'work:assignedMeanwhile',
        { email: current.assignee_email },
        { code: EDIT_CONFLICT, conflicts },
      );
    const changes = changedFields(current, plan, was);
    if (changes.assignee_id && !(await canSee(scope, changes.assignee_id, project_id)))
      throw fieldError('assignee_id', 'work:cannotSee', { project: current.project });
    if (Object.keys(changes).length === 0) return;
    await scope.db
      .insertInto('case_plans')
      .values({ sample_id: id, ...changes })
      .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(changes))
      .execute();
  });
}
