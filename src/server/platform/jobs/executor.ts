import type { Failure } from '../../../core/errors.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Config } from '../config.js';
import type { JobRow } from './kinds.js';

/** How a worker ended. A result that it left counts all the same. */
export type Ending =
  /** By itself, or by a signal: its own report stands, and with none the job is tried again. */
  | { how: 'exited'; reason: Message }
  /** Its machine was taken away, so its report means nothing, and the job is tried again. */
  | { how: 'interrupted'; reason: Message }
  /** Another try would end the same way. */
  | { how: 'refused'; reason: Failure };

/** A worker that an executor has started. */
export interface Execution {
  /** Resolves when the worker and all that it started are gone, or once it is left. */
  ended: Promise<Ending>;
  cancel(): void;
  /** Stops watching a worker that goes on without this server. Absent where none can. */
  leave?(): void;
}

export type Demand = Pick<JobRow, 'threads' | 'memory_mb' | 'time_minutes' | 'partition_name'>;

/** Only starts, watches and cancels. What a job does and how it went are in the files of its folder. */
export interface Executor {
  /** Whether a job of this size may start beside those that this server runs. */
  admits(job: Demand, running: Demand[]): boolean;
  start(jobFolder: string, job: Demand): Execution;
  /** Watches a worker that another server started. Absent where workers end with their server. */
  adopt?(jobFolder: string, job: Demand): Execution;
}

export const exited = (ending: string): Ending => ({
  how: 'exited',
  reason: { key: 'server:job.workerStopped', params: { ending } },
});

/** The cores of one analysis. Only this machine's own bound it: a cluster answers for itself. */
export function threadsFor(config: Config, asked: number | undefined): number {
  if (config.VARYA_EXECUTOR === 'slurm') return asked ?? config.VARYA_SLURM_THREADS;
  return Math.min(asked ?? Infinity, config.VARYA_CORES);
}
