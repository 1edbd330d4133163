// Slurm's programs. Values go as arguments, never through a shell.
import { execa } from 'execa';
import { InputError } from '../../../../core/errors.js';
import { findProgram } from '../../../../pipeline/programs/locate.js';

const TIMEOUT_MS = 120_000;
/** A job gets the environment of `sbatch`, which others on a cluster may read. So no setting or key of the server's goes. */
const PASSED_ON =
  /^(PATH|HOME|USER|LOGNAME|LANG|TZ|LD_LIBRARY_PATH|JAVA_HOME|XDG_CACHE_HOME|VARYA_CACHE|NODE_EXTRA_CA_CERTS|SLURM_CONF(_SERVER)?)$/;

export interface QueuedJob {
  id: string;
  state: string;
  reason: string;
}

export function requireSlurm(): void {
  const missing = ['sbatch', 'squeue', 'scancel'].find((program) => !findProgram(program));
  if (missing) throw new InputError('server:slurm.missing', { program: missing });
}

/** Rejects with the program's own words. */
export async function slurm(program: string, args: string[], cwd = '/'): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const result = await execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (result.timedOut) throw new Error(`${program} timed out`);
  if (result.failed) throw new Error(result.stderr.trim().replaceAll('\n', '; ') || result.shortMessage);
  return result.stdout;
}

/** This user's jobs by name, with those that have ended in the last minutes and those in hidden partitions. */
export async function listJobs(): Promise<Map<string, QueuedJob>> {
  const text = await slurm('squeue', ['--me', '--all', '--noheader', '--states=all', '--format=%j|%i|%T|%r']);
  return new Map(
    text.split('\n').map((line) => {
      const [name = '', id = '', state = '', reason = ''] = line.trim().split('|');
      return [name, { id, state, reason }];
    }),
  );
}
