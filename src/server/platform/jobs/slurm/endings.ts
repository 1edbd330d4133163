// What Slurm's states mean for a task. The names are those of squeue(1) and of Slurm's list of job reason codes.
import type { MessageKey } from '../../../../core/i18n/translate.js';
import { exited, type Ending } from '../executor.js';
import { CANCELLED_IN_SLURM } from '../views.js';
import type { QueuedJob } from './commands.js';

const REFUSALS: Record<string, MessageKey | undefined> = {
  CANCELLED: CANCELLED_IN_SLURM,
  TIMEOUT: 'server:slurm.timeout',
  DEADLINE: 'server:slurm.timeout',
  OUT_OF_MEMORY: 'server:slurm.outOfMemory',
};
const INTERRUPTIONS = ['NODE_FAIL', 'BOOT_FAIL', 'PREEMPTED'];
const EXITS = ['COMPLETED', 'FAILED'];

/**
 * Reasons that no waiting mends. PartitionNodeLimit is not one: it also means that the nodes are down for now. Nor are
 * InvalidAccount and InvalidQOS: sbatch refuses a wrong one, and the scheduler checks a queued job's again on each pass.
 */
const NEVER =
  /^(Partition(Config|TimeLimit)|BadConstraints|MaxMemPerLimit|(Account|QOS)NotAllowed|(QOS|Assoc)Max\w*Per(Job|Node)\w*|QOSMin\w+)$/;

/** Where Slurm polls memory in place of cgroups, it has no state for this, and only says so in the job's output. */
const OVER_MEMORY = /^slurmstepd\S*: error: .*(Exceeded job memory limit|exceeded memory limit|oom[-_]kill)/m;

export const canNeverStart = ({ state, reason }: QueuedJob): boolean =>
  state === 'PENDING' && NEVER.test(reason);

export const hasEnded = ({ state }: QueuedJob): boolean =>
  state in REFUSALS || INTERRUPTIONS.includes(state) || EXITS.includes(state);

export const refusal = (key: MessageKey, params: Record<string, string>): Ending => ({
  how: 'refused',
  reason: { kind: 'failed', key, params },
});

export function endingOf({ id, state }: QueuedJob, log: string): Ending {
  const key = REFUSALS[OVER_MEMORY.test(log) ? 'OUT_OF_MEMORY' : state];
  if (key) return refusal(key, { id });
  if (EXITS.includes(state)) return exited(`Slurm ${id}: ${state}`);
  return { how: 'interrupted', reason: { key: 'server:slurm.interrupted', params: { id, state } } };
}
