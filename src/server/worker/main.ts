// Runs one attempt at a job: `worker.js JOB_FOLDER`. Its stdout and stderr are the job's log.
import { writeSync } from 'node:fs';
import { useLocaleFiles } from '../../core/node/locale-files.js';
import { perform } from './perform.js';
import { WORKER_TASKS, type Workplace } from './tasks.js';

const [jobFolder = '', tie] = process.argv.slice(2);

useLocaleFiles();
const stop = new AbortController();
process.on('SIGTERM', () => stop.abort());
if (tie === '--tied-to-stdin') {
  // The server is gone, and the next one starts the job afresh. Nothing of this attempt may go on beside it.
  process.stdin.on('end', () => process.kill(-process.pid, 'SIGKILL')).resume();
}

await perform(jobFolder, {
  signal: stop.signal,
  writeLog: (text) => writeSync(process.stdout.fd, text),
  async run({ kind, payload }, workplace) {
    const task = await WORKER_TASKS[kind as keyof typeof WORKER_TASKS]();
    return (task.run as (payload: unknown, workplace: Workplace) => Promise<unknown>)(payload, workplace);
  },
});
// Under Slurm, a clean exit promises an outcome.
process.exit(stop.signal.aborted ? 1 : 0);
