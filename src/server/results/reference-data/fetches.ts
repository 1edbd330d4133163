import { ACTIVE_TASK_STATUSES, hasEnded } from '../../../core/contract/jobs.js';
import {
  isUnderWay,
  type FetchPlan,
  type FetchProgress,
  type FetchRequest,
} from '../../../core/contract/references.js';
import type { Language } from '../../../core/i18n/translate.js';
import { removeReference } from '../../../pipeline/references/add.js';
import { fetchTarget, planFetch } from '../../../pipeline/references/fetch/plan.js';
import { forgetProgress, listProgress } from '../../../pipeline/references/fetch/progress.js';
import { planView, progressView } from '../../../pipeline/references/fetch/views.js';
import { findRegistered } from '../../../pipeline/references/store.js';
import { runChange } from '../../platform/database/change.js';
import { fromJson } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import type { JobRow } from '../../platform/jobs/kinds.js';
import { enqueue, type Requester } from '../../platform/jobs/queue.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireUnneededReference } from '../stored-reads/needed-reference.js';
import { writePanelBeds } from './panels.js';
import type { FetchPayload } from './task.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    fetch: FetchPayload;
  }
}

/** More than there are references that can be fetched. */
const RECENT_JOBS = 20;

/** The mirror is the server's own setting: a request cannot make it ask another address. */
async function payloadOf(services: Services, asked: FetchRequest): Promise<FetchPayload> {
  const { name } = await fetchTarget(services.config.home, asked.name);
  const { only, skip, regions, update: isUpdate, frequencies_only: isFrequenciesOnly } = asked;
  const panels = await writePanelBeds(services, name);
  return {
    request: { name, only, skip, regions, isUpdate, isFrequenciesOnly, panels },
    mirror: services.config.VARYA_MIRROR,
  };
}

export async function planOf(context: Context, asked: FetchRequest): Promise<FetchPlan> {
  const { request, mirror } = await payloadOf(context, asked);
  return planView(
    await planFetch(context.config.home, request, { mirror, isHurried: true }),
    context.language,
  );
}

const requestOf = (job: JobRow) => (fromJson(job.payload) as FetchPayload).request;

/** A job that is waiting, or that ended while it asked the publishers, has written no progress. */
function jobView(job: JobRow, language: Language): FetchProgress {
  const request = requestOf(job);
  const view = progressView(
    { name: request.name, request, state: 'running', parts: [], started: job.created },
    language,
  );
  const { error } = taskView(job, language);
  if (!error) return { ...view, state: 'waiting' };
  return error.kind === 'cancelled'
    ? { ...view, state: 'stopped' }
    : { ...view, state: 'failed', detail: error.detail };
}

export async function listFetches(
  { db, config }: Pick<Services, 'config' | 'db'>,
  language: Language,
): Promise<FetchProgress[]> {
  const jobs = await db
    .selectFrom('jobs')
    .selectAll()
    .where('kind', '=', 'fetch')
    .orderBy('id', 'desc')
    .limit(RECENT_JOBS)
    .execute();
  const fetches = new Map(
    (await listProgress(config.home)).map((each) => [each.name, progressView(each, language)]),
  );
  for (const job of new Map(jobs.toReversed().map((each) => [requestOf(each).name, each])).values()) {
    const { name } = requestOf(job);
    const written = fetches.get(name);
    const own = written && written.started >= job.created ? written : undefined;
    if (!hasEnded(job))
      fetches.set(name, {
        ...(own ?? jobView(job, language)),
        state: own ? 'running' : 'waiting',
        task_id: job.id,
      });
    else if (!own && job.status === 'error' && written?.state !== 'running')
      fetches.set(name, jobView(job, language));
  }
  return [...fetches.values()];
}

async function refuseWhileFetching(services: Pick<Services, 'config' | 'db'>, name?: string): Promise<void> {
  const busy = (await listFetches(services, 'en')).find(
    (each) => isUnderWay(each) && each.name === (name ?? each.name),
  );
  if (busy) throw new HttpError(409, 'references:fetch.busy', { name: busy.name });
}

/** One at a time, so that exports and copies, which wait in the same line, keep a place. */
export async function queueFetch(
  requester: Requester,
  asked: FetchRequest,
  digest?: string,
): Promise<JobRow> {
  const payload = await payloadOf(requester, asked);
  return runChange(requester, async (requester) => {
    await refuseWhileFetching(requester);
    return enqueue(requester, { kind: 'fetch', payload, threads: 0, digest });
  });
}

export async function startFetch(context: Context, asked: FetchRequest): Promise<FetchProgress> {
  const job = await queueFetch(context, asked);
  return { ...jobView(job, context.language), task_id: job.id };
}

export async function cancelFetch(context: Context, name: string): Promise<void> {
  const fetch = (await listFetches(context, context.language)).find((each) => each.name === name);
  if (!fetch || !isUnderWay(fetch)) throw new HttpError(409, 'references:fetch.notRunning', { name });
  if (fetch.task_id === null) throw new HttpError(409, 'references:fetch.ofCommand', { name });
  await context.jobs.cancel(fetch.task_id, context);
}

export async function removeParts(context: Context, wanted: string, parts: string[]): Promise<void> {
  const { db, config } = context;
  const name = (await findRegistered(config.home, wanted)) ?? wanted;
  await refuseWhileFetching(context, name);
  if (parts.length === 0) await requireUnneededReference(db, name);
  const analysing = await db
    .selectFrom('jobs')
    .select('id')
    .where('threads', '>', 0)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .executeTakeFirst();
  if (analysing) throw new HttpError(409, 'references:remove.inUse');
  await forgetProgress(config.home, await removeReference(config.home, wanted, parts));
}
