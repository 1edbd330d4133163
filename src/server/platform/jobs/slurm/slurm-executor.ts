import pLimit, { type LimitFunction } from 'p-limit';
import type { Config } from '../../config.js';
import type { Log } from '../../log.js';
import type { Demand, Execution, Executor } from '../executor.js';
import { requireSlurm } from './commands.js';
import { QueueWatch } from './queue-watch.js';
import { SlurmAttempt } from './slurm-attempt.js';

/** Runs each job as batch jobs, on nodes that see this installation and the jobs' folder at the same paths. */
export class SlurmExecutor implements Executor {
  private readonly queue: QueueWatch;
  private readonly slots: LimitFunction;

  constructor(
    private readonly config: Config,
    log: Log,
  ) {
    requireSlurm();
    this.queue = new QueueWatch(config.VARYA_SLURM_POLL_SECONDS * 1000, log);
    this.slots = pLimit(config.VARYA_SLURM_MAX_JOBS);
  }

  admits(_job: Demand, running: Demand[]): boolean {
    return running.length < this.config.VARYA_SLURM_MAX_JOBS;
  }

  start(jobFolder: string, job: Demand): Execution {
    const { config } = this;
    const resources = {
      'cpus-per-task': job.threads,
      mem: job.memory_mb || config.VARYA_SLURM_MEMORY_MB,
      time: job.time_minutes ?? config.VARYA_SLURM_TIME_MINUTES,
      partition: job.partition_name ?? config.VARYA_SLURM_PARTITION,
    };
    const options = Object.entries(resources).flatMap(([name, value]) =>
      value ? [`--${name}=${value}`] : [],
    );
    const { queue, slots } = this;
    return new SlurmAttempt(jobFolder, {
      queue,
      slots,
      options: [...config.VARYA_SLURM_OPTIONS, ...options],
    });
  }

  /** The folder's files say how far the attempt is. */
  adopt(jobFolder: string, job: Demand): Execution {
    return this.start(jobFolder, job);
  }
}
