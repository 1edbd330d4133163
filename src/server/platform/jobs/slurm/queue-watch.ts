import { setTimeout as delay } from 'node:timers/promises';
import type { Log } from '../../log.js';
import { listJobs, type QueuedJob } from './commands.js';

/** Asks `squeue` once for all jobs, at most once in an interval, and only while somebody waits. */
export class QueueWatch {
  private upcoming: Promise<Map<string, QueuedJob> | null> | undefined;

  constructor(
    private readonly intervalMs: number,
    private readonly log: Log,
  ) {}

  /** A listing that was begun after this call, and so has every job submitted before it. Null if Slurm did not answer. */
  next(): Promise<Map<string, QueuedJob> | null> {
    return (this.upcoming ??= this.ask());
  }

  private async ask(): Promise<Map<string, QueuedJob> | null> {
    await delay(this.intervalMs, undefined, { ref: false });
    this.upcoming = undefined;
    return listJobs().catch((error: unknown) => {
      this.log.error({ err: error }, 'Could not read the Slurm queue');
      return null;
    });
  }
}
