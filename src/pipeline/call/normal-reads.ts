import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallerTask } from '../callers/caller.js';
import type { JobContext, NormalReads } from '../job.js';
import { runProgram } from '../programs/run.js';

/** Puts the normal's index beside its reads, where every program looks for it, and reads its name in them. */
export async function linkNormal(
  { bam, index }: NormalReads,
  context: JobContext,
): Promise<CallerTask['normal']> {
  const link = join(context.scratchFolder, 'matched-normal.bam');
  await symlink(bam, link);
  await symlink(index, `${link}.bai`);
  const [sampleName = ''] = (await runProgram(['samtools', 'samples', link], context)).split('\t');
  return { bam: link, sampleName };
}
