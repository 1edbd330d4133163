import { spawn } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { join } from 'node:path';
import { NODE_PROGRAM, PACKAGE_ROOT } from '../../../core/node/package.js';
import type { Config } from '../config.js';
import { exited, type Demand, type Execution, type Executor } from './executor.js';
import { JOB_FILES } from './protocol.js';

export const WORKER_SCRIPT = join(PACKAGE_ROOT, 'dist/worker.js');

/** How long a cancelled worker has to tidy up. */
const CANCEL_GRACE_MS = 3000;
const NICENESS = 5;

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // All of them have ended already.
  }
}

/** The job's programs inherit this, so people's queries come before all of them. */
function yieldToPeople(pid: number | undefined): void {
  try {
    if (!pid) return;
    setPriority(pid, NICENESS);
    // Linux may share the cores among sessions first, and the job has a session of its own.
    writeFileSync(`/proc/${pid}/autogroup`, String(NICENESS), { flag: 'r+' });
  } catch {
    // It has ended, or the system does not allow it. The job runs all the same.
  }
}

/** Runs each job as a process group on this machine. */
export class LocalExecutor implements Executor {
  constructor(private readonly config: Config) {}

  /** A job that is larger than the machine runs alone. */
  admits(job: Demand, running: Demand[]): boolean {
    const total = (key: 'threads' | 'memory_mb') =>
      [job, ...running].reduce((sum, demand) => sum + demand[key], 0);
    return (
      running.length === 0 ||
      (total('threads') <= this.config.VARYA_CORES && total('memory_mb') <= this.config.VARYA_MEMORY_MB)
    );
  }

  start(jobFolder: string): Execution {
    const log = openSync(join(jobFolder, JOB_FILES.log), 'a');
    // The worker watches its stdin, and ends its group when the server's end of the pipe closes.
    const worker = spawn(NODE_PROGRAM, [WORKER_SCRIPT, jobFolder, '--tied-to-stdin'], {
      cwd: jobFolder,
      detached: true,
      stdio: ['pipe', log, log],
    });
    closeSync(log);
    yieldToPeople(worker.pid);
    let deadline: NodeJS.Timeout | undefined;
    const ended = new Promise<string>((resolve) => {
      worker.once('error', (error) => resolve(error.message));
      worker.once('exit', (code, signal) => resolve(signal ?? `exit status ${code}`));
    });
    let hasEnded = false;
    return {
      ended: ended.then(exited).finally(() => {
        hasEnded = true;
        clearTimeout(deadline);
        signalGroup(worker.pid, 'SIGKILL');
      }),
      cancel() {
        if (hasEnded || deadline) return;
        signalGroup(worker.pid, 'SIGTERM');
        deadline = setTimeout(() => signalGroup(worker.pid, 'SIGKILL'), CANCEL_GRACE_MS);
      },
    };
  }
}
