// The moves of a job between its states. Each is one conditional update, so several servers can share the table.
import { randomUUID } from 'node:crypto';
import type { UpdateQueryBuilder, UpdateResult } from 'kysely';
import type { Stage } from '../../../core/analysis/kinds.js';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import type { Failure } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Caller } from '../../laboratory/accounts/caller.js';
import { refund } from '../../laboratory/billing/account.js';
import { atomically, type Database } from '../database/open.js';
import type { Tables } from '../database/tables.js';
import { fromJson, toJson } from '../database/values.js';
import { now, type Services } from '../services.js';
import type { JobKindName, PayloadOfKind } from '../../worker/tasks.js';
import { JOB_KINDS, type JobKind, type JobRow } from './kinds.js';
import { CANCELLED } from './views.js';

export const leaseMs = ({ config }: Services): number => config.VARYA_LEASE_SECONDS * 1000;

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
  payload: PayloadOfKind<Name>;
  threads: number;
  resources?: Resources;
  /** The job becomes this sample's task. */
  sampleId?: number;
  digest?: string;
  idempotencyKey?: string;
}

/** The services, and whose job it is. A request's context is one. */
export type Requester = Services & { caller: Pick<Caller, 'id' | 'actingUserId'> };

/** Call `jobs.wake()` once the transaction that holds this has ended. */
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
  services: Services,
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
  services: Services,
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
export async function release(services: Services, job: Attempt): Promise<void> {
  await whileCurrent(services.db, job)
    .set({ lease_until: new Date(0).toISOString() })
    .execute();
}

/** Extends the lease and records how far the attempt is. Undefined means that the lease is lost. */
export function renew(
  services: Services,
  job: Attempt,
  progress?: { stage: Stage | null; steps_done: number; started: string },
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
  const kind = JOB_KINDS[job.kind] as JobKind<unknown, unknown>;
  const isDone = await services.db.transaction().execute(async (db) => {
    const done = await whileCurrent(db, job)
      .set({ ...NO_LEASE, status: 'done', stage: null, finished, checksums: toJson(checksums) })
      .returning('id')
      .executeTakeFirst();
    if (done) await kind.publish(db, { job, payload: fromJson(job.payload), output, finished, services });
    return done !== undefined;
  });
  if (isDone) kind.published?.(services);
  return isDone;
}

/** Marks the job as failed and refunds it, both or neither. False if it has moved on since. */
export function fail(services: Services, job: Attempt, failure: Failure): Promise<boolean> {
  return atomically(services.db, async (db) => {
    const failed = await whileCurrent(db, job)
      .set({ ...NO_LEASE, status: 'error', failure: toJson(failure), finished: now(services) })
      .returning('kind')
      .executeTakeFirst();
    if (!failed) return false;
    await refund({ ...services, db }, job.id);
    await JOB_KINDS[failed.kind].abandon?.(db, job.id);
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
    .set({ ...NO_LEASE, status: 'awaiting_running', stage: null, interruption: toJson(reason) })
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
