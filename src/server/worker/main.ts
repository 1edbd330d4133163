// Runs one attempt at a job: `worker.js JOB_FOLDER`. Its stdout and stderr are the job's log.
import { renameSync, writeFileSync, writeSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { toFailure, VaryaError } from '../../core/errors.js';
import { useLocaleFiles } from '../../core/node/locale-files.js';
import { openStorage } from '../storage/open.js';
import { JOB_FILES, type JobFile, type JobOutcome, type JobProgress } from './protocol.js';
import { TASKS, type Workplace } from './tasks.js';

const [jobFolder = '', tie] = process.argv.slice(2);
const scratch = join(jobFolder, JOB_FILES.scratch);

function report(name: string, content: JobProgress | JobOutcome): void {
  const draft = join(jobFolder, `${name}.new`);
  writeFileSync(draft, JSON.stringify(content));
  renameSync(draft, join(jobFolder, name));
}

function log(line: string): void {
  try {
    writeSync(process.stdout.fd, `${new Date().toISOString()} ${line}\n`);
  } catch {
    // On a full disk, the step that fails says so better than a log line can.
  }
}

async function work(signal: AbortSignal): Promise<unknown> {
  report(JOB_FILES.progress, { stage: null });
  const { kind, payload, home, prefix, ...job } = JSON.parse(await readFile(join(jobFolder, JOB_FILES.job), 'utf8')) as JobFile;
  const workplace: Workplace = {
    home,
    prefix,
    signal,
    log,
    storage: openStorage(job.storage),
    onStage: (stage) => report(JOB_FILES.progress, { stage }),
    async folder(name) {
      await mkdir(join(scratch, name), { recursive: true });
      return join(scratch, name);
    },
  };
  const run = (await TASKS[kind]()).run as (payload: unknown, workplace: Workplace) => Promise<unknown>;
  return run(payload, workplace);
}

useLocaleFiles();
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
if (tie === '--tied-to-stdin') {
  // The server is gone, and the next one starts the job afresh. Nothing of this attempt may go on beside it.
  process.stdin.on('end', () => process.kill(-process.pid, 'SIGKILL')).resume();
}

const outcome = await work(stop.signal).then(
  (output): JobOutcome => ({ output: output ?? null }),
  (error: unknown): JobOutcome => {
    if (!(error instanceof VaryaError) && error instanceof Error && !stop.signal.aborted) log(error.stack ?? '');
    return { failure: toFailure(error) };
  },
);
// First, so that there is room for the outcome on a disk that the job has filled.
await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
// A worker that was told to stop by anyone but its server leaves no outcome, and is tried again.
if (!stop.signal.aborted || 'output' in outcome) report(JOB_FILES.outcome, outcome);
process.exit(0);
