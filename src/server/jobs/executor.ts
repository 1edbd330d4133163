/** A worker that an executor has started. */
export interface Execution {
  /** Resolves when the worker and all that it started are gone, with how it ended, for the log. */
  ended: Promise<string>;
  cancel(): void;
}

export interface Demand {
  threads: number;
  memory_mb: number;
}

/** Only starts, watches and cancels. What a job does and how it went are in the files of its folder. */
export interface Executor {
  /** Whether a job of this size may start beside those that this server runs. */
  admits(job: Demand, running: Demand[]): boolean;
  start(jobFolder: string): Execution;
}
