import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorText } from '../../../../core/errors.js';
import { NODE_PROGRAM } from '../../../../core/node/package.js';
import { exited, type Ending, type Execution } from '../executor.js';
import { WORKER_SCRIPT } from '../local-executor.js';
import { appendToLog } from '../log.js';
import { JOB_FILES } from '../protocol.js';
import { slurm, type QueuedJob } from './commands.js';
import { canNeverStart, endingOf, hasEnded, refusal } from './endings.js';
import type { QueueWatch } from './queue-watch.js';

/** The same for every job: paths come as its arguments, so nothing is ever quoted for a shell. */
const BATCH_SCRIPT = '#!/bin/sh\nexec "$@"\n';
/** A failure of `sbatch` that says nothing of the job. After a time-out it may even have been queued. */
const WORTH_REPEATING = /Unable to contact|timed out|temporarily|Zero Bytes|Transport endpoint|MaxSubmitJob/i;
/** NFS may show a file that a node wrote a minute late. */
const SHARED_FOLDER_LAG_SECONDS = 60;

export interface Batch {
  name: string;
  /** The worker's folder. */
  folder: string;
  /** Written as the job is submitted, and so the sign that it has been. */
  script: string;
  /** The attempt's folder, whose log tells of the submission and the wait. */
  logFolder: string;
}

/** One worker in Slurm's queue. It is known there by its name, so any server can find it again. */
export class BatchJob implements Execution {
  readonly ended: Promise<Ending>;
  private readonly name: string;
  private readonly folder: string;
  private isCancelled = false;
  private isLeft = false;
  private onLeave = (): void => undefined;
  private lastNote = '';

  /** With no `options` the job has been submitted already. */
  constructor(
    private readonly batch: Batch,
    private readonly queue: QueueWatch,
    options?: string[],
  ) {
    this.name = batch.name;
    this.folder = batch.folder;
    this.ended = this.run(options);
  }

  cancel(): void {
    if (!this.isCancelled) void this.scancel();
    this.isCancelled = true;
  }

  leave(): void {
    this.isLeft = true;
    this.onLeave();
  }

  private async run(options: string[] | undefined): Promise<Ending> {
    for (let unsent = options; ;) {
      if (unsent) {
        const fault = await this.submit(unsent);
        if (fault && !WORTH_REPEATING.test(fault)) return refusal('server:slurm.rejected', { reason: fault });
        if (fault) await this.note(fault);
        else unsent = undefined;
      }
      const listing = await this.nextListing();
      if (!listing) return exited('left running');
      const job = listing.get(this.name);
      if (job) unsent = undefined;
      // Slurm forgets a job some minutes after its end, so one that is unknown may well have left a result.
      else if (!unsent || this.isCancelled) return exited('no longer known to Slurm');
      const ending = job && (await this.follow(job));
      if (ending) return ending;
    }
  }

  /** Returns what went wrong, if anything. */
  private async submit(options: string[]): Promise<string | null> {
    const { folder, script } = this.batch;
    const own = [
      ...['--parsable', `--job-name=${this.name}`, '--nodes=1', '--ntasks=1', '--export=ALL'],
      // Varya makes its own retries, each as a new attempt.
      ...['--no-requeue', `--chdir=${folder}`, `--output=${JOB_FILES.log}`, '--open-mode=append'],
    ];
    try {
      await writeFile(script, BATCH_SCRIPT);
      const reply = await slurm('sbatch', [...options, ...own, script, NODE_PROGRAM, WORKER_SCRIPT, folder]);
      await this.note(`Submitted to Slurm as job ${reply.split(';')[0]}: ${options.join(' ')}`);
      return null;
    } catch (error) {
      return errorText(error);
    }
  }

  /** Null once the job is left. */
  private async nextListing(): Promise<Map<string, QueuedJob> | null> {
    while (!this.isLeft) {
      const listing = await new Promise<Map<string, QueuedJob> | null>((resolve) => {
        this.onLeave = () => resolve(null);
        void this.queue.next().then(resolve);
      });
      if (listing) return listing;
    }
    return null;
  }

  private async follow(job: QueuedJob): Promise<Ending | null> {
    if (hasEnded(job)) {
      if (job.state === 'COMPLETED') await this.waitForOutcome();
      return endingOf(job, await readFile(join(this.folder, JOB_FILES.log), 'utf8').catch(() => ''));
    }
    if (canNeverStart(job) && (await this.scancel()))
      return refusal('server:slurm.neverStarts', { id: job.id, reason: job.reason });
    // Again each time, since the first may have come before the job, or found Slurm away.
    if (this.isCancelled) await this.scancel();
    else if (job.state === 'PENDING' && job.reason !== 'None')
      await this.note(`Waiting in Slurm's queue: ${job.reason}`);
    return null;
  }

  private async waitForOutcome(): Promise<void> {
    for (let seconds = 0; seconds < SHARED_FOLDER_LAG_SECONDS && !this.isLeft; seconds++) {
      const names = await readdir(this.folder).catch(() => null);
      if (!names || names.includes(JOB_FILES.outcome)) return;
      await delay(1000);
    }
  }

  private scancel(): Promise<boolean> {
    return slurm('scancel', ['--me', `--name=${this.name}`]).then(
      () => true,
      () => false,
    );
  }

  private async note(line: string): Promise<void> {
    if (line !== this.lastNote) await appendToLog(this.batch.logFolder, (this.lastNote = line));
  }
}
