import type { Validation } from '../../../core/contract/validations.js';
import { idsOf, only } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireValidation, type ValidationRow } from './queries.js';

export async function validationViews(
  { db, language }: Pick<Context, 'db' | 'language'>,
  rows: ValidationRow[],
): Promise<Validation[]> {
  const jobs = await selectTasks(db)
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.job_id),
    )
    .execute();
  const users = await db
    .selectFrom('users')
    .select(['id', 'email'])
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.user_id),
    )
    .execute();
  return rows.map((row) => {
    const { id, testing_type, sample_type, profile, comment, status, created } = row;
    const outcome = row.outcome && fromJson(row.outcome);
    const all = outcome?.result.all;
    return {
      id,
      testing_type,
      sample_type,
      comment,
      status,
      created,
      sample: { id: row.sample_id, name: row.sample_name },
      image_id_germ: testing_type === 'germ' ? profile : null,
      image_id_somat: testing_type === 'somat' ? profile : null,
      truth: row.truth_name,
      confident: row.confident_name,
      public: row.public === 1,
      user: only(users.filter((user) => user.id === row.user_id)),
      task: taskView(only(jobs.filter((job) => job.id === row.job_id)), language),
      recall: all?.recall ?? null,
      f_measure: all?.f_measure ?? null,
      fn: all?.fn ?? null,
      result: outcome?.result ?? null,
      utility_versions: outcome?.versions ?? null,
    };
  });
}

export const validationView = async (
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  id: number,
): Promise<Validation> => only(await validationViews(context, [await requireValidation(context, id)]));
