// Runs one attempt at a job: `worker.js JOB_FOLDER`. Its stdout and stderr are the job's log.
import { writeSync } from 'node:fs';
import { useLocaleFiles } from '../core/node/locale-files.js';
import type { JobKindName } from './platform/jobs/kinds.js';
import { perform, type Workplace } from './platform/jobs/perform.js';

type Task = { run(payload: never, workplace: Workplace): Promise<unknown> };

/** A worker loads only the task that it runs. The server's side of each kind is in `wiring.ts`. */
const TASKS: Partial<Record<JobKindName, () => Promise<Task>>> = {
  analysis: () => import('./results/analyses/analysis-task.js'),
  copy_number: () => import('./results/annotation/task.js'),
  fetch: () => import('./results/reference-data/task.js'),
  pair: () => import('./results/analyses/redo-task.js'),
  proposal: () => import('./review/panel-design/task.js'),
  reannotation: () => import('./results/annotation/task.js'),
  sex: () => import('./results/analyses/redo-task.js'),
  validation: () => import('./results/validations/task.js'),
};

const [jobFolder = '', tie] = process.argv.slice(2);

useLocaleFiles();
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
if (tie === '--tied-to-stdin') {
  // The server is gone, and the next one makes a new attempt. Nothing of this attempt may go on beside it.
  process.stdin.on('end', () => process.kill(-process.pid, 'SIGKILL')).resume();
}

await perform(jobFolder, {
  signal: stop.signal,
  writeLog: (text) => writeSync(process.stdout.fd, text),
  async run({ kind, payload }, workplace) {
    const task = await TASKS[kind]?.();
    if (!task) throw new Error(`No task for a job of the kind ${kind}`);
    return task.run(payload as never, workplace);
  },
});
// Under Slurm, a clean exit promises an outcome.
process.exit(stop.signal.aborted ? 1 : 0);
