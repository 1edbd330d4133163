// An attempt under Slurm is one batch job, unless its worker hands a step over to parts. Then those run, and the worker
// is submitted again. Only the server waits, so no slot of the cluster is held idle.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { LimitFunction } from 'p-limit';
import { errorText } from '../../../../core/errors.js';
import type { Part } from '../../../../pipeline/steps/scatter.js';
import { exited, type Ending, type Execution } from '../executor.js';
import { appendToLog } from '../log.js';
import {
  JOB_FILES,
  readJobFile,
  writeJobFile,
  type JobFile,
  type JobOutcome,
  type JobProgress,
} from '../protocol.js';
import { BatchJob, type Batch } from './batch-job.js';
import { listJobs, slurm } from './commands.js';
import type { QueueWatch } from './queue-watch.js';

interface Cluster {
  queue: QueueWatch;
  /** Bounds the batch jobs that all attempts together have in the queue. */
  slots: LimitFunction;
  options: string[];
}

/** How a part ended that did not finish. */
interface Setback {
  ending: Ending;
  outcome: JobOutcome | undefined;
  /** Another attempt would end the same way. */
  isFinal: boolean;
}

const NEVER_SENT = exited('not submitted');
const partsIn = (outcome: JobOutcome | undefined) =>
  outcome && 'parts' in outcome ? outcome.parts : undefined;

/** It keeps nothing but in the attempt's folder, so another server goes on from wherever this one stopped. */
export class SlurmAttempt implements Execution {
  readonly ended: Promise<Ending>;
  private readonly name: string;
  private readonly live = new Set<BatchJob>();
  private readonly waiting = new Set<() => void>();
  private isCancelled = false;
  private isLeft = false;

  constructor(
    private readonly folder: string,
    private readonly cluster: Cluster,
  ) {
    this.name = `varya-${basename(folder)}`;
    this.ended = this.run().catch(async (error: unknown) => {
      this.cancel();
      await this.cancelByName();
      return exited(errorText(error));
    });
  }

  cancel(): void {
    this.isCancelled = true;
    for (const job of this.live) job.cancel();
    for (const giveUp of this.waiting) giveUp();
  }

  leave(): void {
    this.isLeft = true;
    for (const job of this.live) job.leave();
    for (const giveUp of this.waiting) giveUp();
    if (this.isCancelled) void this.cancelByName();
  }

  private async run(): Promise<Ending> {
    const { folder } = this;
    const scattered = new Set<string>();
    for (let round = 1; ; round++) {
      const request = `parts-${round}.json`;
      if (!existsSync(join(folder, request))) {
        const suffix = round === 1 ? '' : `.${round}`;
        const script = join(folder, `job${suffix}.sh`);
        const ending = await this.follow({ name: this.name + suffix, folder, script, logFolder: folder });
        const asked = partsIn(await readJobFile(folder, JOB_FILES.outcome));
        if (!asked || this.isLeft || this.isCancelled) return ending;
        await rename(join(folder, JOB_FILES.outcome), join(folder, request));
      }
      const parts = partsIn(await readJobFile(folder, request)) ?? [];
      const step = parts[0]?.step;
      if (!step || scattered.has(step))
        return { how: 'interrupted', reason: { key: 'server:slurm.partsUnseen' } };
      scattered.add(step);
      const setback = await this.runParts(parts);
      if (!setback) continue;
      if (setback.outcome && !this.isLeft) writeJobFile(folder, JOB_FILES.outcome, setback.outcome);
      return setback.ending;
    }
  }

  /** After a loss that another attempt may mend the other parts go on, since what they finish is kept. */
  private async runParts(parts: Part[]): Promise<Setback | undefined> {
    const { folder } = this;
    const unfinished = parts.filter(
      (part, index) => !existsSync(join(folder, `${labelOf(part, index)}.done`)),
    );
    if (unfinished.length === 0) return undefined;
    const stage = (await readJobFile<JobProgress>(folder, JOB_FILES.progress))?.stage ?? null;
    let stepsDone = parts.length - unfinished.length;
    const report = () => writeJobFile(folder, JOB_FILES.progress, { stage, stepsDone, parts: parts.length });
    report();
    await appendToLog(folder, `The step ${parts[0]!.step} is scattered over ${parts.length} jobs.`);

    let worst: Setback | undefined;
    const settle = async (part: Part) => {
      const setback = await this.runPart(part, labelOf(part, parts.indexOf(part)));
      if (!setback) {
        stepsDone++;
        return report();
      }
      if (!worst || (setback.isFinal && !worst.isFinal)) worst = setback;
      if (setback.isFinal) this.cancel();
    };
    await Promise.all(unfinished.map(settle));
    return worst;
  }

  private async runPart(part: Part, label: string): Promise<Setback | undefined> {
    const folder = join(this.folder, label);
    const job = (await readJobFile<JobFile>(this.folder, JOB_FILES.job))!;
    await mkdir(folder, { recursive: true });
    writeJobFile(folder, JOB_FILES.job, { ...job, keeping: { ...job.keeping, part } });
    const script = join(folder, 'job.sh');
    const ending = await this.follow({
      name: `${this.name}.${label}`,
      folder,
      script,
      logFolder: this.folder,
    });
    if (this.isLeft) return { ending, outcome: undefined, isFinal: false };

    const log = await readFile(join(folder, JOB_FILES.log), 'utf8').catch(() => '');
    await appendFile(
      join(this.folder, JOB_FILES.log),
      log.replaceAll(/^(\d\S+Z )?(.+)\n?/gm, `$1[${label}] $2\n`),
    );
    const outcome = await readJobFile<JobOutcome>(folder, JOB_FILES.outcome);
    if (partsIn(outcome)) {
      await rename(folder, `${folder}.done`);
      return undefined;
    }
    await rm(join(folder, JOB_FILES.scratch), { recursive: true, force: true, maxRetries: 3 });
    const failed = outcome && 'failure' in outcome ? outcome : undefined;
    const isFinal = ending.how === 'refused' || (ending.how === 'exited' && failed?.isPassing === false);
    return { ending, outcome: failed, isFinal };
  }

  /** Submits a batch job, unless that has been done, and waits for its end. */
  private follow(batch: Batch): Promise<Ending> {
    const { queue, slots, options } = this.cluster;
    const watch = (job: BatchJob) => {
      this.live.add(job);
      if (this.isCancelled) job.cancel();
      if (this.isLeft) job.leave();
      return job.ended.finally(() => this.live.delete(job));
    };
    if (existsSync(batch.script)) return watch(new BatchJob(batch, queue));
    if (this.isCancelled || this.isLeft || !existsSync(join(batch.folder, JOB_FILES.job)))
      return Promise.resolve(NEVER_SENT);
    return new Promise((resolve, reject) => {
      const giveUp = () => this.waiting.delete(giveUp) && resolve(NEVER_SENT);
      this.waiting.add(giveUp);
      void slots(async () => {
        if (this.waiting.delete(giveUp))
          await watch(new BatchJob(batch, queue, options)).then(resolve, reject);
      });
    });
  }

  /** Also finds the jobs of an attempt whose folder this server cannot see. */
  private async cancelByName(): Promise<void> {
    try {
      const names = [...(await listJobs()).keys()].filter((name) => `${name}.`.startsWith(`${this.name}.`));
      for (const name of names) await slurm('scancel', ['--me', `--name=${name}`]);
    } catch {
      // They run to their end, and nothing takes their results.
    }
  }
}

const labelOf = ({ step }: Part, index: number) => `${step}-${index + 1}`;
