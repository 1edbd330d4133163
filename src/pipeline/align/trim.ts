import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Preprocessing } from '../../core/analysis/preprocessing.js';
import { VaryaError } from '../../core/errors.js';
import type { JobContext } from '../job.js';
import { streamPipe } from '../programs/run.js';
import { fastpCommand } from './commands.js';
import type { Portion } from './portions.js';

/** fastp reads up to 2 GB ahead of an aligner, so each process of it gets only this much. */
const PORTION_BYTES = 128 << 20;

/** How many reads fastp passed on. It has been known to stop early and still report success. */
async function readsKept(given: number, file: string, report: string): Promise<number> {
  // The report opens with the totals before and after filtering.
  const text = await readFile(report, 'utf8');
  const [seen, kept] = [...text.matchAll(/"total_reads":\s*(\d+)/g)].map(([, count]) => Number(count));
  if (seen !== given || kept === undefined)
    throw new VaryaError('pipeline:readsLost', { file, given, seen: seen ?? 0 });
  return kept;
}

/** The lane's reads after fastp, in their order. It trims each read or pair by itself, so portions change nothing. */
export async function* trimmedFastq(
  lane: Portion,
  settings: Preprocessing,
  context: JobContext,
  portionBytes = PORTION_BYTES,
): AsyncIterable<Buffer> {
  const report = `fastp-${lane.readGroup}.json`;
  const batches = lane.fastq[Symbol.asyncIterator]();
  async function* portion(first: Buffer): AsyncIterable<Buffer> {
    yield first;
    for (let bytes = first.length; bytes < portionBytes;) {
      const next = await batches.next();
      if (next.done) return;
      bytes += next.value.length;
      yield next.value;
    }
  }
  let given = 0;
  let kept = 0;
  try {
    for (let first = await batches.next(); !first.done; first = await batches.next()) {
      const options = { ...context, cwd: context.scratchFolder, input: portion(first.value) };
      yield* streamPipe([fastpCommand(lane, settings, report)], options);
      kept += await readsKept(lane.reads - given, lane.files.R1.name, join(context.scratchFolder, report));
      given = lane.reads;
    }
  } finally {
    await batches.return?.();
  }
  context.log(`${kept} of ${given} reads were kept after trimming.`);
}
