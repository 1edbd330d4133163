// The moves of a job between its states. Each is one conditional update, so several servers can share the table.
import { randomUUID } from 'node:crypto';
import type { UpdateQueryBuilder, UpdateResult } from 'kysely';
import type { Stage } from '../../../core/analysis/kinds.js';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import type { Failure } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Caller } from '../caller.js';
import { now } from '../clock.js';
import { afterCommit, runChange } from '../database/change.js';
import type { Database } from '../database/open.js';
import type { Tables } from '../database/tables.js';
import { fromJson, toJson } from '../database/values.js';
import { notify } from '../events.js';
import type { Services } from '../services.js';
import { kindOf, type JobKindName, type JobPayloads, type JobRow } from './kinds.js';
import { removeKept } from './log.js';
import { CANCELLED } from './views.js';

declare module '../events.js' {
  interface Events {
    /** In the transaction that marks it so, which happens once. */
    jobFailed: { jobId: number };
  }
}

export const leaseMs = ({ config }: Pick<Services, 'config'>): number => config.VARYA_LEASE_SECONDS * 1000;

export const WAITING = ['created', 'awaiting_running'] as const;
export const LEASED = ['await_vm_running', 'running'] as const;
export const isLeased = ({ status }: Pick<JobRow, 'status'>): boolean =>
  LEASED.some((each) => each === status);

/** A job that keeps killing its worker or its server must not be tried for ever. */
const MAX_ATTEMPTS = 3;

const NO_LEASE = { lease_owner: null, lease_until: null };

/** A job as it was when one attempt at it was seen. */
type Attempt = Pick<JobRow, 'id' | 'attempt' | 'status' | 'lease_owner'>;

/** What a panel asks for, beside cores. */
export interface Resources {
  memoryMb?: number;
  timeMinutes?: number;
  partition?: string;
}

interface NewJob<Name extends JobKindName> {
  kind: Name;
  payload: JobPayloads[Name];
  threads: number;
  resources?: Resources;
  /** The job becomes this sample's task. */
  sampleId?: number;
  digest?: string;
  idempotencyKey?: string;
}

/** The services, and whose job it is. A request's context is one. */
export type Requester = Services & { caller: Pick<Caller, 'id' | 'actingUserId'> };

/** The queue is looked at as soon as the change that holds this is committed. */
export async function enqueue<Name extends JobKindName>(
  context: Requester,
  job: NewJob<Name>,
): Promise<JobRow> {
  const { db, caller } = context;
  const row = await db
    .insertInto('jobs')
    .values({
      uuid: randomUUID(),
      kind: job.kind,
      sample_id: job.sampleId,
      user_id: caller.id,
      acting_user_id: caller.actingUserId,
      idempotency_key: job.idempotencyKey,
      digest: job.digest,
      payload: toJson<unknown>(job.payload),
      threads: job.threads,
      memory_mb: job.resources?.memoryMb ?? 0,
      time_minutes: job.resources?.timeMinutes,
      partition_name: job.resources?.partition,
      status: 'created',
      attempt: 0,
      cancel_requested: 0,
      created: now(context),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  if (job.sampleId)
    await db.updateTable('samples').set({ latest_job_id: row.id }).where('id', '=', job.sampleId).execute();
  afterCommit(context, () => context.jobs.wake());
  return row;
}

/** Matches only while nobody has moved the job on, or adopted it, since that attempt was seen. */
function whileCurrent(db: Database, job: Attempt): UpdateQueryBuilder<Tables, 'jobs', 'jobs', UpdateResult> {
  return db
    .updateTable('jobs')
    .where('id', '=', job.id)
    .where('attempt', '=', job.attempt)
    .where('status', 'in', isLeased(job) ? LEASED : WAITING)
    .$if(isLeased(job), (update) => update.where('lease_owner', '=', job.lease_owner));
}

export function claim(
  services: Pick<Services, 'clock' | 'config' | 'db'>,
  job: Attempt,
  owner: string,
  executor: JobRow['executor'],
): Promise<JobRow | undefined> {
  return whileCurrent(services.db, job)
    .set({
      status: 'await_vm_running',
      attempt: job.attempt + 1,
      executor,
      lease_owner: owner,
      lease_until: now(services, leaseMs(services)),
    })
    .returningAll()
    .executeTakeFirst();
}

/** Takes over an attempt whose lease has not been renewed since it was seen. */
export function takeOver(
  services: Pick<Services, 'clock' | 'config' | 'db'>,
  job: Attempt & Pick<JobRow, 'lease_until'>,
  owner: string,
): Promise<JobRow | undefined> {
  return whileCurrent(services.db, job)
    .where('lease_until', '=', job.lease_until)
    .set({ lease_owner: owner, lease_until: now(services, leaseMs(services)) })
    .returningAll()
    .executeTakeFirst();
}

/** Lets any server adopt the attempt at once. */
export async function release(services: Pick<Services, 'db'>, job: Attempt): Promise<void> {
  await whileCurrent(services.db, job)
    .set({ lease_until: new Date(0).toISOString() })
    .execute();
}

/** Extends the lease and records how far the attempt is. Undefined means that the lease is lost. */
export function renew(
  services: Pick<Services, 'clock' | 'config' | 'db'>,
  job: Attempt,
  progress?: { stage: Stage | null; steps_done: number; parts: number | null; started: string },
): Promise<Pick<JobRow, 'cancel_requested'> | undefined> {
  return whileCurrent(services.db, job)
    .set({
      lease_until: now(services, leaseMs(services)),
      ...(progress && { ...progress, status: 'running' }),
    })
    .returning('cancel_requested')
    .executeTakeFirst();
}

/** Marks the job done and publishes its output, both or neither. False if the lease was lost. */
export async function succeed(
  services: Services,
  job: JobRow,
  output: unknown,
  checksums: Record<string, string> = {},
): Promise<boolean> {
  const finished = now(services);
  const kind = kindOf(services, job.kind);
  const isDone = await runChange(services, async (services) => {
    const done = await whileCurrent(services.db, job)
      .set({ ...NO_LEASE, status: 'done', stage: null, finished, checksums: toJson(checksums) })
      .returning('id')
      .executeTakeFirst();
    if (done) await kind.publish(services, { job, payload: fromJson(job.payload), output, finished });
    return done !== undefined;
  });
  if (isDone) await kind.published?.(services, job);
  return isDone;
}

/** Marks the job as failed and undoes what it was given, both or neither. False if it has moved on since. */
export function fail(services: Services, job: Attempt, failure: Failure): Promise<boolean> {
  return runChange(services, async (services) => {
    const { db } = services;
    const failed = await whileCurrent(db, job)
      .set({ ...NO_LEASE, status: 'error', failure: toJson(failure), finished: now(services) })
      .returning(['kind', 'uuid'])
      .executeTakeFirst();
    if (!failed) return false;
    await notify(services, 'jobFailed', { jobId: job.id });
    await kindOf(services, failed.kind).abandon?.(db, job.id);
    // One that waited for another attempt has none to clear up after it. What this misses, `clearLeftovers` finds.
    if (!isLeased(job))
      afterCommit(services, () => void removeKept(services.config, failed).catch(() => undefined));
    return true;
  });
}

/** Puts back a job whose attempt was cut short. A stop of the server is not held against it. False if it has moved on. */
export async function requeue(
  services: Services,
  job: Attempt,
  { isItsFault, reason }: { isItsFault: boolean; reason: Message },
): Promise<boolean> {
  if (isItsFault && job.attempt >= MAX_ATTEMPTS) {
    return fail(services, job, {
      kind: 'failed',
      key: 'server:job.keptDying',
      params: { attempts: job.attempt, reason: { key: reason.key, params: reason.params } },
    });
  }
  const waiting = await whileCurrent(services.db, job)
    .set({ ...NO_LEASE, status: 'awaiting_running', stage: null, parts: null, interruption: toJson(reason) })
    .where('cancel_requested', '=', 0)
    .returning('id')
    .executeTakeFirst();
  return waiting !== undefined || fail(services, job, CANCELLED);
}

/** Ends a job at once, for another to take its place. Its worker is stopped when it finds the lease gone. */
export async function supersede(services: Services, id: number): Promise<boolean> {
  const job = await services.db
    .selectFrom('jobs')
    .select(['id', 'attempt', 'status', 'lease_owner'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return fail(services, job, CANCELLED);
}

/** A waiting job ends here. A running one is marked, and its server stops it. */
export async function requestCancel(services: Services, id: number): Promise<void> {
  const job = await services.db
    .updateTable('jobs')
    .set({ cancel_requested: 1 })
    .where('id', '=', id)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .returning(['id', 'attempt', 'status', 'lease_owner'])
    .executeTakeFirst();
  if (job && !isLeased(job)) await fail(services, job, CANCELLED);
}
