import { randomUUID } from 'node:crypto';
import { now, type Services } from '../services.js';
import { Attempt, clearAttempt } from './attempt.js';
import type { Executor } from './executor.js';
import { isServerTask, SERVER_TASKS_AT_ONCE } from './in-server.js';
import type { JobRow } from './kinds.js';
import { claim, LEASED, requestCancel, requeue, WAITING } from './queue.js';

/** Finds jobs that other servers have queued or dropped. This server's own are seen at once, through `wake`. */
const SWEEP_MS = 2000;
const QUEUE_LOOKAHEAD = 200;

/** Takes jobs from the table and runs them, as far as the executor has room. */
export class JobRunner {
  private readonly id = randomUUID();
  private readonly running = new Map<Attempt, Promise<void>>();
  private readonly listeners = new Set<() => void>();
  private sweeps: Promise<void> = Promise.resolve();
  private isSweepQueued = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: () => Services,
    private readonly executor: Executor,
  ) {}

  async start(): Promise<void> {
    // An embedded database has one server, and that is this one: every lease in it is a dead server's.
    if (!this.services().config.VARYA_DATABASE_URL) await this.takeBackAbandoned({ evenUnexpired: true });
    this.timer = setInterval(() => this.wake(), SWEEP_MS);
    this.wake();
  }

  /** Stops the workers, and leaves their jobs waiting for the next server. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.sweeps;
    for (const attempt of this.running.keys()) attempt.stop('shutdown');
    await Promise.all(this.running.values());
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

  async cancel(jobId: number): Promise<void> {
    await requestCancel(this.services(), jobId);
    for (const attempt of this.running.keys()) if (attempt.job.id === jobId) attempt.stop('cancel');
    this.announce();
  }

  /** Calls back whenever this server moves a job on. Returns the function that unsubscribes. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  private async sweep(): Promise<void> {
    const services = this.services();
    await this.takeBackAbandoned({ evenUnexpired: false });
    for (const isInServer of [true, false]) {
      const waiting = await services.db
        .selectFrom('jobs')
        .select(['id', 'attempt', 'status', 'threads', 'memory_mb'])
        .where('status', 'in', WAITING)
        .where('threads', isInServer ? '=' : '>', 0)
        .orderBy('id')
        .limit(QUEUE_LOOKAHEAD)
        .execute();
      for (const candidate of waiting) {
        const running = this.runningJobs().filter(({ kind }) => isServerTask(kind) === isInServer);
        // In order, so that small jobs cannot keep a large one waiting for ever.
        if (isInServer ? running.length >= SERVER_TASKS_AT_ONCE : !this.executor.admits(candidate, running))
          break;
        const job = await claim(services, candidate, this.id);
        if (job) this.launch(new Attempt(services, job, () => this.announce()));
      }
      if (waiting.some(({ status }) => status === 'created')) {
        await services.db
          .updateTable('jobs')
          .set({ status: 'awaiting_running' })
          .where('status', '=', 'created')
          .execute();
      }
    }
  }

  private runningJobs(): JobRow[] {
    return [...this.running.keys()].map(({ job }) => job);
  }

  private launch(attempt: Attempt): void {
    const done = attempt
      .run(this.executor)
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

  private async takeBackAbandoned({ evenUnexpired }: { evenUnexpired: boolean }): Promise<void> {
    const services = this.services();
    const leased = services.db
      .selectFrom('jobs')
      .select(['id', 'uuid', 'attempt', 'status'])
      .where('status', 'in', LEASED);
    const abandoned = await (
      evenUnexpired ? leased : leased.where('lease_until', '<', now(services))
    ).execute();
    for (const job of abandoned) {
      // After a laptop's sleep, the expired lease is this server's own, and its worker is alive.
      if (this.runningJobs().some(({ id }) => id === job.id)) continue;
      if (await requeue(services, job, { isItsFault: true })) await clearAttempt(services, job, false);
      this.announce();
    }
  }
}
