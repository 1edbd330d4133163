import { mkdir, readFile, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { STAGES, type Stage } from '../../../core/analysis/kinds.js';
import { errorText, toFailure, VaryaError, type Failure } from '../../../core/errors.js';
import { sha256OfFile } from '../../../core/node/checksum.js';
import type { Keeping } from '../../../pipeline/job.js';
import { HandOver } from '../../../pipeline/steps/scatter.js';
import type { ExternalPolicy } from '../config.js';
import { isPassingFault } from '../errors.js';
import { openStorage } from '../storage/open.js';
import type { Storage } from '../storage/storage.js';
import { KeptCopies } from './kept-copies.js';
import {
  JOB_FILES,
  type JobFile,
  type JobOutcome,
  type JobProgress,
  readJobFile,
  writeJobFile,
} from './protocol.js';

interface Performer {
  signal: AbortSignal;
  writeLog(text: string): void;
  run(job: JobFile, workplace: Workplace): Promise<unknown>;
}

const FULL_DISK_BYTES = 1 << 20;
const DISK_FULL: Failure = { kind: 'failed', key: 'core:file.diskFull' };

/** Programs name a full disk in many ways, some of them wrong. So the disk itself is asked. */
async function explainFailure(error: unknown, folder: string, log: (line: string) => void): Promise<Failure> {
  const failure = toFailure(error);
  const disk = await statfs(folder).catch(() => null);
  if (failure.kind === 'input' || !disk || disk.bavail * disk.bsize >= FULL_DISK_BYTES) return failure;
  log(errorText(error));
  return DISK_FULL;
}

/** The same storage, noting each file's SHA-256 as it goes in. `varya verify` compares with these. */
function notingChecksums(storage: Storage, checksums: Record<string, string>): Storage {
  const moveIn = storage.moveIn.bind(storage);
  storage.moveIn = async (key, path) => {
    checksums[key] = await sha256OfFile(path);
    await moveIn(key, path);
  };
  return storage;
}

/** Does one attempt at the job in a folder, and reports through that folder's files. */
export async function perform(jobFolder: string, { signal, writeLog, run }: Performer): Promise<void> {
  const scratch = join(jobFolder, JOB_FILES.scratch);
  // A worker that is started again after its parts passes through the earlier stages, and does nothing in them.
  const reached = (await readJobFile<JobProgress>(jobFolder, JOB_FILES.progress))?.stage ?? null;
  const isPassed = (stage: Stage) => reached !== null && STAGES.indexOf(stage) < STAGES.indexOf(reached);
  const progress: JobProgress = { stage: reached, stepsDone: 0 };
  const report = (name: string, content: JobProgress | JobOutcome) => writeJobFile(jobFolder, name, content);
  const log = (line: string) => {
    try {
      writeLog(`${new Date().toISOString()} ${line}\n`);
    } catch {
      // On a full disk, the step that fails says so better than a log line can.
    }
  };

  let outcome: JobOutcome;
  let storage: Storage | undefined;
  let keptFolder: string | undefined;
  const checksums: Record<string, string> = {};
  try {
    report(JOB_FILES.progress, progress);
    const job = JSON.parse(await readFile(join(jobFolder, JOB_FILES.job), 'utf8')) as JobFile;
    const { home, prefix, externalPolicy, keeping } = job;
    keptFolder = keeping.folder;
    const cacheFolder = join(scratch, 'stored');
    storage = await openStorage(job.storage, { cacheFolder, cacheBytes: Infinity, isPatient: true, signal });
    const output = await run(job, {
      home,
      prefix,
      externalPolicy,
      signal,
      log,
      storage: notingChecksums(storage, checksums),
      keeping: { ...keeping, folder: join(keeping.folder, 'steps') },
      copies: new KeptCopies(join(keeping.folder, 'copies'), scratch),
      onStage(stage) {
        if (!isPassed(stage)) report(JOB_FILES.progress, Object.assign(progress, { stage }));
      },
      onSteps: (stepsDone) => report(JOB_FILES.progress, Object.assign(progress, { stepsDone })),
      async folder(name) {
        await mkdir(join(scratch, name), { recursive: true });
        return join(scratch, name);
      },
    });
    outcome = { output: output ?? null, checksums };
  } catch (error) {
    const isUnforeseen =
      error instanceof Error && !(error instanceof VaryaError || error instanceof HandOver);
    if (isUnforeseen && !signal.aborted) log(error.stack ?? '');
    outcome =
      error instanceof HandOver
        ? { parts: error.parts }
        : { failure: await explainFailure(error, jobFolder, log), isPassing: isPassingFault(error) };
  }
  storage?.close();
  // First, so that there is room for the outcome on a disk that the job has filled.
  await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  if (keptFolder && 'failure' in outcome && outcome.failure.key === DISK_FULL.key)
    await rm(keptFolder, { recursive: true, force: true, maxRetries: 3 });
  // A worker that was told to stop by anyone but its server leaves no outcome, and is tried again.
  if (!signal.aborted || 'output' in outcome) report(JOB_FILES.outcome, outcome);
}

/** What a worker gives the task that it runs. */
export interface Workplace {
  home: string;
  storage: Storage;
  externalPolicy: ExternalPolicy;
  /** The task's results go under this, in storage. */
  prefix: string;
  signal: AbortSignal;
  /** A new, empty folder, which is removed when the worker ends. */
  folder(name: string): Promise<string>;
  keeping: Keeping;
  copies: KeptCopies;
  log(line: string): void;
  onStage(stage: Stage): void;
  onSteps(done: number): void;
}
