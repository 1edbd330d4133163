import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { now } from '../clock.js';
import { digestOf } from '../digest.js';
import type { Services } from '../services.js';
import { Attempt } from './attempt.js';
import { clearAttempt, clearLeftovers } from './clear.js';
import type { Executor } from './executor.js';
import { FairShare } from './fair-share.js';
import { SERVER_TASKS_AT_ONCE } from './in-server.js';
import { kindOf, type JobRow } from './kinds.js';
import { attemptFolder } from './log.js';
import { claim, LEASED, leaseMs, requestCancel, requeue, takeOver } from './queue.js';

declare module '../services.js' {
  interface Services {
    jobs: JobRunner;
  }
}

/** Finds jobs that other servers have queued or dropped. This server's own are seen at once, through `wake`. */
const SWEEP_MS = 2000;

/** Takes jobs from the table and runs them, as far as the executor has room. */
export class JobRunner {
  private readonly runId = randomUUID();
  private readonly lines = [new FairShare(true, true), new FairShare(true), new FairShare(false)];
  private readonly running = new Map<Attempt, Promise<void>>();
  private readonly listeners = new Set<() => void>();
  private sweeps: Promise<void> = Promise.resolve();
  private clearing: Promise<void> | undefined;
  private clearedMs = 0;
  private isSweepQueued = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: () => Services,
    private readonly executor: Executor,
  ) {}

  async start(): Promise<void> {
    await this.takeBackAbandoned({ isStarting: true });
    this.timer = setInterval(() => this.wake(), SWEEP_MS);
    this.wake();
  }

  /** Leaves the jobs to the next server: local workers are stopped, and those under Slurm go on. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.sweeps;
    for (const attempt of this.running.keys()) attempt.stop('shutdown');
    await Promise.all([...this.running.values(), this.clearing]);
  }

  /** Looks at the queue now. */
  wake(): void {
    if (this.isSweepQueued) return;
    this.isSweepQueued = true;
    this.sweeps = this.sweeps
      .then(() => {
        this.isSweepQueued = false;
        return this.timer && this.sweep();
      })
      .catch((error: unknown) =>
        this.services().log.error({ err: error }, 'Could not look at the job queue'),
      );
  }

  /** A request gives its context, so that the cancellation and its audit event are one transaction. */
  async cancel(jobId: number, services = this.services()): Promise<void> {
    await requestCancel(services, jobId);
    for (const attempt of this.running.keys()) if (attempt.job.id === jobId) attempt.stop('cancel');
    this.announce();
  }

  /** Calls back whenever this server moves a job on. Returns the function that unsubscribes. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  get hasWorkers(): boolean {
    return this.runningJobs().some((job) => !this.runsInServer(job));
  }

  private runsInServer({ kind }: JobRow): boolean {
    const { runInServer, isOnServersMachine = false } = kindOf(this.services(), kind);
    return runInServer !== undefined || isOnServersMachine;
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  /** A home has one server at a time, so a lease with this beginning is this server's or a dead one's. */
  private get homeId(): string {
    return digestOf([hostname(), this.services().config.home]).slice(0, 16);
  }

  private get owner(): string {
    return `${this.homeId}/${this.runId}`;
  }

  private async sweep(): Promise<void> {
    const services = this.services();
    await this.takeBackAbandoned({ isStarting: false });
    for (const line of this.lines) await this.startWhatFits(line);
    const created = await services.db
      .selectFrom('jobs')
      .select('id')
      .where('status', '=', 'created')
      .limit(1)
      .execute();
    if (created.length > 0)
      await services.db
        .updateTable('jobs')
        .set({ status: 'awaiting_running' })
        .where('status', '=', 'created')
        .execute();
    this.clearNowAndThen();
  }

  private async startWhatFits(line: FairShare): Promise<void> {
    const services = this.services();
    const { isInServer, isOfCalls } = line;
    for (let next; this.timer && (next = await line.next(services.db));) {
      const running = this.runningJobs().filter(
        (job) => this.runsInServer(job) === isInServer && (job.kind === 'long_call') === isOfCalls,
      );
      // Nothing overtakes the job whose turn it is, so that small jobs cannot keep a large one waiting for ever.
      if (isInServer ? running.length >= SERVER_TASKS_AT_ONCE : !this.executor.admits(next, running)) return;
      const job = await claim(services, next, this.owner, isInServer ? null : services.config.VARYA_EXECUTOR);
      if (!job) continue;
      line.taken(next);
      this.launch(job, { isAdopted: false });
    }
  }

  /** Beside the sweeps, which must not wait for a storage that is away. */
  private clearNowAndThen(): void {
    const services = this.services();
    if (this.clearing || Date.now() - this.clearedMs < leaseMs(services)) return;
    this.clearing = clearLeftovers(services, (uuid) => this.runningJobs().some((job) => job.uuid === uuid))
      .catch((error: unknown) => services.log.error({ err: error }, 'Could not clear an ended job'))
      .then(() => Promise.all(Object.values(services.jobKinds).map((kind) => kind.queueMissed?.(services))))
      .catch((error: unknown) => services.log.error({ err: error }, 'Could not look for missed jobs'))
      .then(() => {
        this.clearing = undefined;
        this.clearedMs = Date.now();
      });
  }

  private runningJobs(): JobRow[] {
    return [...this.running.keys()].map(({ job }) => job);
  }

  private launch(job: JobRow, { isAdopted }: { isAdopted: boolean }): void {
    const attempt = new Attempt(this.services(), job, () => this.announce());
    this.services().log.info({ job: job.id, kind: job.kind, attempt: job.attempt, isAdopted }, 'Job taken');
    const done = attempt
      .run(this.executor, { isAdopted })
      .catch((error: unknown) =>
        this.services().log.error({ err: error, job: attempt.job.id }, 'Could not end a job'),
      )
      .finally(() => {
        this.running.delete(attempt);
        this.announce();
        this.wake();
      });
    this.running.set(attempt, done);
    this.announce();
  }

  private async takeBackAbandoned({ isStarting }: { isStarting: boolean }): Promise<void> {
    const services = this.services();
    const { config, db } = services;
    const leased = await db
      .selectFrom('jobs')
      .select(['id', 'attempt', 'status', 'lease_owner', 'lease_until'])
      .where('status', 'in', LEASED)
      .execute();
    for (const seen of leased) {
      // An embedded database has one server, wherever its home has been.
      const isPredecessors =
        isStarting && (!config.VARYA_DATABASE_URL || seen.lease_owner?.startsWith(this.homeId));
      if (!isPredecessors && (seen.lease_until ?? '') >= now(services)) continue;
      // After a laptop's sleep, the expired lease is this server's own, and its worker is alive.
      if (this.runningJobs().some(({ id, attempt }) => id === seen.id && attempt === seen.attempt)) continue;
      const job = await takeOver(services, seen, this.owner);
      if (job) await this.adoptOrRequeue(job);
    }
  }

  private async adoptOrRequeue(job: JobRow): Promise<void> {
    const services = this.services();
    const folder = attemptFolder(services.config, job);
    const mayBeAlive = this.executor.adopt && job.executor === services.config.VARYA_EXECUTOR;
    if (mayBeAlive && existsSync(folder)) return this.launch(job, { isAdopted: true });
    // Its folder is not shared with this server, which could never read its result.
    const orphan = mayBeAlive ? this.executor.adopt?.(folder, job) : undefined;
    orphan?.cancel();
    orphan?.leave?.();
    await requeue(services, job, { isItsFault: true, reason: { key: 'server:job.serverStopped' } });
    await clearAttempt(services, job).catch((error: unknown) =>
      services.log.error({ err: error, job: job.id }, 'Could not clear an ended job'),
    );
    this.announce();
  }
}
