// No worker waits for another, which could take every slot of a small cluster. It ends, saying what parts it needs, and
// is started again when they are done.
import type { JobContext } from '../job.js';

/** One job's share of a step: the numbers of its pieces. */
export interface Part {
  digest: string;
  step: string;
  pieces: number[];
}

/** Thrown to end a worker whose work goes on in other jobs. A part that has done its share asks for none. */
export class HandOver extends Error {
  constructor(readonly parts: Part[]) {
    super('The work goes on in other jobs');
  }
}

/** A job is worth starting for a whole portion of reads, and no less. */
export function jobsFor(reads: number, { keeping }: JobContext): number {
  return keeping ? Math.max(1, Math.min(keeping.maxParts, Math.floor(reads / keeping.portionReads))) : 1;
}

export const pieceName = (step: string, piece: number): string => `${step}.${piece + 1}`;

/** Of the pieces from 0 to `count`, those that are not finished. */
export async function missingPieces(step: string, count: number, { steps }: JobContext): Promise<number[]> {
  const missing: number[] = [];
  for (let piece = 0; piece < count; piece++)
    if (!(await steps?.kept.has(pieceName(step, piece)))) missing.push(piece);
  return missing;
}

/** Returns only once every piece is finished. `finish` runs in the parts, and must keep each under its `pieceName`. */
export async function scatter(
  { step, count, jobs }: { step: string; count: number; jobs: number },
  context: JobContext,
  finish: (pieces: number[]) => Promise<void>,
): Promise<void> {
  const missing = await missingPieces(step, count, context);
  const { part } = context.keeping!;
  if (part?.step === step) {
    await finish(part.pieces.filter((piece) => missing.includes(piece)));
    throw new HandOver([]);
  }
  if (missing.length === 0) return;
  if (missing.length < count)
    context.log(
      `Taken over from an earlier attempt: ${count - missing.length} of the ${count} pieces of the step ${step}.`,
    );
  // Dealt in turn, since neighbours tend to be alike in cost.
  const parts = Array.from({ length: Math.min(jobs, missing.length) }, (_, index) => ({
    digest: context.steps!.digest,
    step,
    pieces: missing.filter((_piece, at) => at % jobs === index),
  }));
  throw new HandOver(parts);
}
