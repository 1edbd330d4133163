import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { toFailure } from '../../core/errors.js';
import { translate } from '../../core/i18n/translate.js';
import { externalPolicy } from '../config.js';
import { fromJson } from '../database/values.js';
import { now, type Services } from '../services.js';
import { storageSettings } from '../storage/open.js';
import { JOB_FILES, type JobFile, type JobOutcome, type JobProgress } from '../worker/protocol.js';
import type { Execution, Executor } from './executor.js';
import { isServerTask, startInServer } from './in-server.js';
import type { JobRow } from './kinds.js';
import { attemptFolder, attemptPrefix, logKey } from './log.js';
import { fail, LEASE_MS, renew, requeue, succeed } from './queue.js';
import { CANCELLED } from './views.js';

const PROGRESS_POLL_MS = 200;
const RENEW_MS = LEASE_MS / 6;

/** Keeps what an attempt logged, and removes its folder and, unless they are published, its results. */
export async function clearAttempt(
  services: Services,
  job: Pick<JobRow, 'uuid' | 'attempt'>,
  isPublished: boolean,
): Promise<void> {
  const folder = attemptFolder(services.config, job);
  if (!isPublished) await services.storage.remove(attemptPrefix(job));
  await services.storage.moveIn(logKey(job), join(folder, JOB_FILES.log)).catch(() => undefined);
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** One try at a job that this server has claimed: starts its worker, keeps its lease, and records how it ended. */
export class Attempt {
  private readonly folder: string;
  private execution: Execution | undefined;
  private stoppedBy: 'cancel' | 'shutdown' | 'lostLease' | undefined;

  constructor(
    private readonly services: Services,
    readonly job: JobRow,
    private readonly onChange: () => void,
  ) {
    this.folder = attemptFolder(services.config, job);
  }

  stop(reason: NonNullable<Attempt['stoppedBy']>): void {
    this.stoppedBy ??= reason;
    this.execution?.cancel();
  }

  async run(executor: Executor): Promise<void> {
    const { services, job } = this;
    try {
      await this.writeJobFile();
      this.execution = isServerTask(job.kind)
        ? startInServer(services, job.kind, this.folder)
        : executor.start(this.folder);
      if (this.stoppedBy) this.execution.cancel();
      await this.settle(await this.watch(this.execution));
    } catch (error) {
      services.log.error({ err: error, job: job.id }, 'Could not run or publish a job');
      // Scratch goes first: if the disk is full, the failure needs room to be recorded.
      await rm(join(this.folder, JOB_FILES.scratch), { recursive: true, force: true });
      await fail(services, job, toFailure(error));
    }
    // Asked of the database, since a commit can succeed and its answer still be lost.
    const published = await services.db
      .selectFrom('jobs')
      .select('id')
      .where((eb) => eb.and({ id: job.id, attempt: job.attempt, status: 'done' }))
      .executeTakeFirst();
    await clearAttempt(services, job, published !== undefined);
  }

  private async writeJobFile(): Promise<void> {
    const { job, services } = this;
    const jobFile: JobFile = {
      kind: job.kind,
      payload: fromJson(job.payload),
      home: services.config.home,
      storage: storageSettings(services.config),
      externalPolicy: externalPolicy(services.config),
      prefix: attemptPrefix(job),
    };
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(join(this.folder, JOB_FILES.job), JSON.stringify(jobFile));
  }

  private async read<Content>(name: string): Promise<Content | undefined> {
    try {
      return JSON.parse(await readFile(join(this.folder, name), 'utf8')) as Content;
    } catch {
      return undefined;
    }
  }

  private async watch({ ended }: Execution): Promise<string> {
    const { services, job } = this;
    const over = new AbortController();
    void ended.then(() => over.abort());
    let recorded: Parameters<typeof renew>[2];
    let renewedMs = Date.now();
    while (!over.signal.aborted) {
      await delay(PROGRESS_POLL_MS, undefined, { signal: over.signal }).catch(() => undefined);
      const progress = await this.read<JobProgress>(JOB_FILES.progress);
      const isNews =
        progress !== undefined &&
        (progress.stage !== recorded?.stage || progress.stepsDone !== recorded.steps_done);
      if (!isNews && Date.now() - renewedMs < RENEW_MS) continue;
      const latest = progress && {
        stage: progress.stage,
        steps_done: progress.stepsDone,
        started: recorded?.started ?? now(services),
      };
      try {
        const lease = await renew(services, job, latest);
        [recorded, renewedMs] = [latest, Date.now()];
        if (!lease || lease.cancel_requested) this.stop(lease ? 'cancel' : 'lostLease');
        if (isNews) this.onChange();
      } catch (error) {
        // The database may be restarting. The work goes on, and counts if the lease is still ours at the end.
        services.log.error({ err: error, job: job.id }, 'Could not renew a lease');
      }
    }
    return ended;
  }

  private async settle(ending: string): Promise<void> {
    const { services, job } = this;
    const outcome = await this.read<JobOutcome>(JOB_FILES.outcome);
    if (outcome && 'output' in outcome) return void (await succeed(services, job, outcome.output));
    if (this.stoppedBy === 'lostLease') return;

    const failure = this.stoppedBy ? this.stoppedBy === 'cancel' && CANCELLED : outcome?.failure;
    const reason = failure ? translate('en', failure) : `The worker stopped (${ending}).`;
    await appendFile(join(this.folder, JOB_FILES.log), `${now(services)} ${reason}\n`).catch(() => undefined);
    if (failure) await fail(services, job, failure);
    else await requeue(services, job, { isItsFault: !this.stoppedBy });
  }
}
