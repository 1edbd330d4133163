// A caller whose filter learns from the whole sample calls every shard first, and is filtered once.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { CONTEXT_BASES } from '../../genomics/calling/block.js';
import { IntervalIndex } from '../../genomics/intervals.js';
import type { Genome } from '../../genomics/genome.js';
import { readCallerOutput } from '../callers/read-output.js';
import { CALLERS, type CallerName } from '../callers/registry.js';
import type { JobContext } from '../job.js';
import { callerTask, writeRegions, type ShardTask } from './call-shard.js';

/** Adds the caller's filtered calls to the `claims` of the tasks where they lie. */
export async function callWholeSample(
  name: CallerName,
  tasks: readonly ShardTask[],
  { genome, cores }: { genome: Genome; cores: number },
  context: JobContext,
): Promise<void> {
  const caller = CALLERS[name];
  if (!caller.filterTogether || tasks.length === 0) return;
  const root = join(context.scratchFolder, name);
  const failure = new AbortController();
  const signal = AbortSignal.any([context.signal, failure.signal]);
  async function callPart(task: ShardTask, index: number): Promise<string> {
    const part = String(index + 1);
    const folder = join(root, part);
    await writeRegions(task.shard, genome, folder);
    return join(part, await caller.run(callerTask(task, folder), { ...context, signal, cwd: folder }));
  }
  const parts = await pLimit(cores).map(tasks, (task, index) =>
    callPart(task, index).catch((error: unknown) => {
      failure.abort(error);
      return '';
    }),
  );
  signal.throwIfAborted();

  const vcf = await caller.filterTogether(parts, tasks[0]!.fasta, { ...context, cwd: root });
  const extents = new IntervalIndex(
    tasks.map((task) => ({
      task,
      chrom: task.shard[0]!.chrom,
      start: task.shard[0]!.regions[0]!.start - CONTEXT_BASES,
      end: task.shard.at(-1)!.regions.at(-1)!.end + CONTEXT_BASES,
    })),
  );
  for (const claim of await readCallerOutput(name, join(root, vcf), 'mixture')) {
    const { chrom, pos, ref } = claim.call;
    for (const { task } of extents.overlapping(chrom, pos - 1, pos - 1 + ref.length)) task.claims.push(claim);
  }
  await rm(root, { recursive: true });
}
