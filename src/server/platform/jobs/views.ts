import type { SelectQueryBuilder } from 'kysely';
import { ACTIVE_TASK_STATUSES, type Task } from '../../../core/contract/jobs.js';
import type { Failure } from '../../../core/errors.js';
import { translate, type Language } from '../../../core/i18n/translate.js';
import type { Database } from '../database/open.js';
import type { Tables } from '../database/tables.js';
import { fromJson } from '../database/values.js';
import type { JobRow } from './kinds.js';

export const CANCELLED: Failure = { kind: 'failed', key: 'server:job.cancelled' };
export const CANCELLED_IN_SLURM = 'server:slurm.cancelled';

const TASK_COLUMNS = [
  'id',
  'uuid',
  'kind',
  'sample_id',
  'user_id',
  'digest',
  'status',
  'stage',
  'steps_done',
  'parts',
  'attempt',
  'failure',
  'created',
  'started',
  'finished',
] as const;

export type TaskRow = Pick<JobRow, (typeof TASK_COLUMNS)[number]>;

/** Jobs without their payloads, which can be large. */
export function selectTasks(db: Database): SelectQueryBuilder<Tables, 'jobs', TaskRow> {
  return db.selectFrom('jobs').select(TASK_COLUMNS);
}

export function activeJobOf({ db }: { db: Database }, sampleId: number): Promise<TaskRow | undefined> {
  return selectTasks(db)
    .where('sample_id', '=', sampleId)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .executeTakeFirst();
}

export function taskView(job: TaskRow, language: Language): Task {
  const { id, kind, sample_id, status, stage, attempt, created, started, finished } = job;
  const failure = job.failure && fromJson(job.failure);
  const failureKind = failure?.kind === 'input' ? 'input' : 'failed';
  return {
    id,
    kind,
    sample_id,
    status,
    stage,
    parts: status === 'running' && job.parts ? { done: job.steps_done, total: job.parts } : undefined,
    attempt,
    created,
    started,
    finished,
    error: failure
      ? {
          kind: [CANCELLED.key, CANCELLED_IN_SLURM].includes(failure.key) ? 'cancelled' : failureKind,
          detail: translate(language, failure),
        }
      : null,
  };
}
