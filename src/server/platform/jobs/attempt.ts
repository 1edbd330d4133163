import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import { toFailure, type Failure } from '../../../core/errors.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { now } from '../clock.js';
import { externalPolicy } from '../config.js';
import { fromJson } from '../database/values.js';
import { isPassingFault } from '../errors.js';
import type { Services } from '../services.js';
import { storageSettings } from '../storage/open.js';
import { clearAttempt } from './clear.js';
import type { Ending, Execution, Executor } from './executor.js';
import { startInServer } from './in-server.js';
import { kindOf, type JobRow } from './kinds.js';
import { LocalExecutor } from './local-executor.js';
import { appendToLog, attemptFolder, attemptPrefix, keptFolder } from './log.js';
import {
  JOB_FILES,
  type JobFile,
  type JobOutcome,
  type JobProgress,
  readJobFile,
  writeJobFile,
} from './protocol.js';
import { fail, leaseMs, release, renew, requeue, succeed } from './queue.js';
import { CANCELLED } from './views.js';

const PROGRESS_POLL_MS = { local: 200, slurm: 1000 };
const RENEWALS_PER_LEASE = 6;
/** About five minutes in all: hours of work are not thrown away because the database is restarting. */
const SETTLING = { retries: 65, minTimeout: 250, maxTimeout: 5000 };

/** One try at a job that this server has claimed: starts or adopts its worker, keeps its lease, and records how it ended. */
export class Attempt {
  private readonly folder: string;
  private execution: Execution | undefined;
  private stoppedBy: 'cancel' | 'shutdown' | 'lostLease' | undefined;
  private isLeft = false;
  private isShuttingDown = false;

  constructor(
    private readonly services: Services,
    readonly job: JobRow,
    private readonly onChange: () => void,
  ) {
    this.folder = attemptFolder(services.config, job);
  }

  /** A worker that can go on without this server is left to whoever holds its lease next. */
  stop(reason: NonNullable<Attempt['stoppedBy']>): void {
    const { execution } = this;
    this.stoppedBy ??= reason;
    this.isShuttingDown ||= reason === 'shutdown';
    this.isLeft ||= reason !== 'cancel' && execution?.leave !== undefined;
    if (this.isLeft) execution?.leave?.();
    else execution?.cancel();
  }

  async run(executor: Executor, { isAdopted = false } = {}): Promise<void> {
    const { services, job } = this;
    try {
      this.execution = (isAdopted && executor.adopt?.(this.folder, job)) || (await this.start(executor));
      if (this.stoppedBy) this.stop(this.stoppedBy);
      if (job.cancel_requested) this.stop('cancel');
      const ending = await this.watch(this.execution);
      if (this.isLeft) return await release(services, job);
      await this.patiently(await this.verdict(ending));
    } catch (error) {
      services.log.error({ err: error, job: job.id }, 'Could not run or publish a job');
      // The lease runs out, and the job is taken up again.
      if (isPassingFault(error)) return;
      // Scratch goes first: if the disk is full, the failure needs room to be recorded.
      await rm(join(this.folder, JOB_FILES.scratch), { recursive: true, force: true });
      await fail(services, job, toFailure(error));
    }
    await clearAttempt(services, job);
  }

  private async start(executor: Executor): Promise<Execution> {
    const { job, services, folder } = this;
    const jobFile: JobFile = {
      kind: job.kind,
      payload: fromJson(job.payload),
      home: services.config.home,
      storage: storageSettings(services.config),
      externalPolicy: externalPolicy(services.config),
      prefix: attemptPrefix(job),
      keeping: {
        folder: keptFolder(services.config, job),
        attempt: job.attempt,
        portionReads: services.config.VARYA_PORTION_READS,
        maxParts: job.executor === 'slurm' ? services.config.VARYA_SLURM_MAX_PARTS : 1,
      },
    };
    await mkdir(folder, { recursive: true, mode: 0o700 });
    writeJobFile(folder, JOB_FILES.job, jobFile);
    // A sample shows only its latest attempt's log.
    if (job.interruption)
      await this.say({
        key: 'server:job.again',
        params: { attempt: job.attempt, reason: fromJson(job.interruption) },
      });
    const { runInServer, isOnServersMachine } = kindOf(services, job.kind);
    if (isOnServersMachine) return new LocalExecutor(services.config).start(folder);
    return runInServer ? startInServer(services, runInServer, folder) : executor.start(folder, job);
  }

  private say(message: Message): Promise<void> {
    return appendToLog(this.folder, translate('en', message));
  }

  private async watch({ ended }: Execution): Promise<Ending> {
    const { services, job } = this;
    const pollMs = PROGRESS_POLL_MS[job.executor ?? 'local'];
    const over = new AbortController();
    void ended.then(() => over.abort());
    let recorded: Parameters<typeof renew>[2];
    let renewedMs = Date.now();
    while (!over.signal.aborted) {
      await delay(pollMs, undefined, { signal: over.signal }).catch(() => undefined);
      const progress = await readJobFile<JobProgress>(this.folder, JOB_FILES.progress);
      const isNews =
        progress !== undefined &&
        (progress.stage !== recorded?.stage ||
          progress.stepsDone !== recorded.steps_done ||
          (progress.parts ?? null) !== recorded.parts);
      if (!isNews && Date.now() - renewedMs < leaseMs(services) / RENEWALS_PER_LEASE) continue;
      const latest = progress && {
        stage: progress.stage,
        steps_done: progress.stepsDone,
        parts: progress.parts ?? null,
        started: recorded?.started ?? (job.status === 'running' ? job.started : null) ?? now(services),
      };
      try {
        const lease = await renew(services, job, latest);
        recorded = latest;
        renewedMs = Date.now();
        if (!lease || lease.cancel_requested) this.stop(lease ? 'cancel' : 'lostLease');
        if (isNews) this.onChange();
      } catch (error) {
        // The database may be restarting. The work goes on, and counts if the lease is still ours at the end.
        services.log.error({ err: error, job: job.id }, 'Could not renew a lease');
      }
    }
    return ended;
  }

  /** The move that the job's ending calls for. Each is conditional, and so safe to repeat. */
  private async verdict(ending: Ending): Promise<() => Promise<unknown>> {
    const { services, job, stoppedBy } = this;
    const outcome = await readJobFile<JobOutcome>(this.folder, JOB_FILES.outcome);
    if (outcome && 'output' in outcome)
      return () => succeed(services, job, outcome.output, outcome.checksums);

    const end = async (failure: Failure) => {
      await this.say(failure);
      return () => fail(services, job, failure);
    };
    const again = async (reason: Message) => {
      await this.say(reason);
      return () => requeue(services, job, { isItsFault: !stoppedBy, reason });
    };
    if (stoppedBy)
      return stoppedBy === 'cancel' ? end(CANCELLED) : again({ key: 'server:job.serverStopped' });
    if (ending.how === 'refused') return end(ending.reason);
    if (ending.how === 'interrupted' || !outcome || 'parts' in outcome) return again(ending.reason);
    return outcome.isPassing ? again(outcome.failure) : end(outcome.failure);
  }

  private async patiently(move: () => Promise<unknown>): Promise<void> {
    await pRetry(move, {
      ...SETTLING,
      shouldRetry: async ({ error }) => {
        if (!isPassingFault(error) || this.isShuttingDown) return false;
        await renew(this.services, this.job).catch(() => undefined);
        return true;
      },
    });
  }
}
