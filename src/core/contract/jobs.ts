import { z } from 'zod';
import { STAGES } from '../analysis/kinds.js';
import { byId, id, ids, moment } from './common.js';
import { EVERYONE, type EndpointGroup } from './endpoint.js';

/** `awaiting_running`: waits for cores. `await_vm_running`: handed to the executor and not yet started. */
export const ACTIVE_TASK_STATUSES = ['created', 'awaiting_running', 'await_vm_running', 'running'] as const;
export const TASK_STATUSES = [...ACTIVE_TASK_STATUSES, 'error', 'done'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const taskSchema = z.object({
  id,
  kind: z.string(),
  sample_id: id.nullable(),
  status: z.enum(TASK_STATUSES),
  stage: z.enum(STAGES).nullable(),
  /** While the stage is scattered over several jobs of a cluster. */
  parts: z.object({ done: z.int(), total: z.int() }).optional(),
  attempt: z.int(),
  created: moment,
  started: moment.nullable(),
  finished: moment.nullable(),
  /** Why it ended in `error`. `input` means that a file or setting must be mended first. */
  error: z.object({ kind: z.enum(['input', 'failed', 'cancelled']), detail: z.string() }).nullable(),
});
export type Task = z.output<typeof taskSchema>;

const longCallSchema = z.object({
  task: taskSchema,
  percent: z.int(),
  /** Once it is done: the reply of the call that does the same work in one request. */
  outcome: z.unknown(),
});
export type LongCall = z.output<typeof longCallSchema>;

export function hasEnded({ status }: { status: TaskStatus }): boolean {
  return status === 'done' || status === 'error';
}

/** Such a task starts by itself when a sample's sex or its normal is changed, and is free. */
export function isRedoing(task: Task | null | undefined): task is Task & { kind: 'sex' | 'pair' } {
  return (task?.kind === 'sex' || task?.kind === 'pair') && !hasEnded(task);
}

export const jobs = {
  watch: {
    method: 'POST',
    path: 'jobs/watch/',
    summary: 'The state of tasks. With `seen`, the reply waits until it differs from that revision',
    access: EVERYONE,
    repeatable: true,
    isUnaudited: true,
    input: z.object({ ids, seen: z.string().max(100).optional() }),
    output: z.object({ revision: z.string(), results: z.array(taskSchema) }),
  },
  longCall: {
    method: 'GET',
    path: 'jobs/jobs/{id}/progress/',
    summary: 'How far an import or a purge that the caller started is, and its outcome',
    access: EVERYONE,
    input: byId,
    output: longCallSchema,
  },
  cancel: {
    method: 'POST',
    path: 'jobs/jobs/{id}/cancel/',
    summary: 'Stop a task',
    access: EVERYONE,
    repeatable: true,
    input: byId,
    output: taskSchema,
  },
} as const satisfies EndpointGroup;

/** A task that the server began by itself, to bring a result up to date. */
export function isFollowUp(task: Pick<Task, 'kind'> | null | undefined): boolean {
  return ['sex', 'pair', 'copy_number'].includes(task?.kind ?? '');
}
