// An endpoint's work done as a job: for the same caller, with the same audit events, and with the same reply at its end.
import { allEndpoints } from '../../../core/contract/index.js';
import type { LongCall, Task } from '../../../core/contract/jobs.js';
import { InputError } from '../../../core/errors.js';
import type { Language } from '../../../core/i18n/translate.js';
import { CallAudit } from '../audit/call.js';
import type { Caller } from '../caller.js';
import { runChange } from '../database/change.js';
import type { Database } from '../database/open.js';
import { fromJson, toJson } from '../database/values.js';
import { FieldErrors, notFound } from '../errors.js';
import type { Context } from '../requests/handler.js';
import type { Pace } from '../requests/pace.js';
import type { JobKind } from './kinds.js';
import { enqueue } from './queue.js';
import { taskView } from './views.js';

type Operation = 'mutations.commitImport' | 'sampleImport.commit' | 'trash.purge';
type Work = (context: Context, input: never, pace: Pace) => Promise<unknown>;

interface Payload {
  operation: Operation;
  caller: Caller;
  language: Language;
  /** It may name a patient, and so is dropped when the job ends. */
  input?: Record<string, unknown>;
  outcome?: unknown;
}

declare module './kinds.js' {
  interface JobPayloads {
    long_call: Payload;
  }
}

async function keepOutcome(db: Database, jobId: number, outcome?: unknown): Promise<void> {
  const job = await db.selectFrom('jobs').select('payload').where('id', '=', jobId).executeTakeFirstOrThrow();
  const payload = toJson<unknown>({ ...(fromJson(job.payload) as Payload), input: undefined, outcome });
  await db.updateTable('jobs').set({ payload }).where('id', '=', jobId).execute();
}

/** Each work must be safe to run again from its start, since a job that was cut short is. */
export function longCallJob(works: Record<Operation, Work>): JobKind<Payload, unknown> {
  return {
    async runInServer({ operation, caller, language, input = {} }, workplace, services) {
      const { endpoint } = allEndpoints().find(({ group, name }) => `${group}.${name}` === operation)!;
      const { db, accessed } = new CallAudit(services, {
        operation,
        endpoint,
        caller,
        input,
        isRange: false,
      });
      const own = services.shareOf(caller.id);
      const context = { ...services, ...own, db, caller, accessed, language, origin: services.ownUrl() };
      let percent = 0;
      const pace: Pace = {
        isResumed: workplace.keeping.attempt > 1,
        whole: (context, work) => work(context),
        report(share) {
          workplace.signal.throwIfAborted();
          if (Math.floor(100 * share) > percent) workplace.onSteps((percent = Math.floor(100 * share)));
        },
      };
      try {
        return await works[operation](context, input as never, pace);
      } catch (error) {
        const [problem] = error instanceof FieldErrors ? Object.values(error.problems).flat() : [];
        throw problem ? new InputError(problem.key, problem.params) : error;
      }
    },
    publish: ({ db }, { job, output }) => keepOutcome(db, job.id, output),
    abandon: keepOutcome,
  };
}

export async function startLongCall(
  context: Context,
  operation: Operation,
  input: Record<string, unknown>,
): Promise<Task> {
  const { caller, language } = context;
  const payload = { operation, caller, language, input };
  const job = await runChange(context, (context) =>
    enqueue(context, { kind: 'long_call', payload, threads: 0 }),
  );
  return taskView(job, language);
}

/** A token with limits sees only what it started itself. */
export async function longCallOf({ db, caller, language }: Context, id: number): Promise<LongCall> {
  const job = await db
    .selectFrom('jobs')
    .selectAll()
    .where((eb) => eb.and({ id, kind: 'long_call', user_id: caller.id }))
    .executeTakeFirst();
  const payload = job && (fromJson(job.payload) as Payload);
  if (!job || !payload || (caller.limits && payload.caller.tokenId !== caller.tokenId))
    throw notFound('server:job.notFound', id);
  const percent = job.status === 'done' ? 100 : job.steps_done;
  return { task: taskView(job, language), percent, outcome: payload.outcome ?? null };
}

/** Why a call failed may name a sample, and no row says which. */
export async function forgetFailuresOfCalls(db: Database): Promise<void> {
  await db
    .updateTable('jobs')
    .set({ failure: null })
    .where('kind', '=', 'long_call')
    .where('failure', 'is not', null)
    .execute();
}
