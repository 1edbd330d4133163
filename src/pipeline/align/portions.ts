// A lane is cut at fixed numbers of reads, so the cuts are the same however many jobs align it.
import { laneFastq, type Lane } from './lanes.js';

/** Some of a lane's reads, in batches of whole reads or pairs. `reads` counts those that have been taken. */
export type Portion = Lane & { fastq: AsyncIterable<Buffer> };

const LINE_FEED = 0x0a;
const LINES_PER_READ = 4;

/** The whole reads or pairs that the text begins with, up to `most` reads, and where they end. */
function leadingReads(text: Buffer, { isPaired }: Lane, most = Infinity): { reads: number; end: number } {
  const together = isPaired ? 2 : 1;
  const found = { reads: 0, end: 0 };
  for (let at = 0, lines = 1; found.reads < most; lines++) {
    at = text.indexOf(LINE_FEED, at) + 1;
    if (at === 0) break;
    if (lines % (together * LINES_PER_READ) > 0) continue;
    found.reads += together;
    found.end = at;
  }
  return found;
}

/** Each portion must be read to its end before the next is asked for. */
export async function* cutLane(lane: Lane, portionReads: number): AsyncIterable<Portion> {
  const batches = laneFastq(lane)[Symbol.asyncIterator]();
  let held: { text: Buffer; reads: number } | undefined;
  async function fetch(): Promise<typeof held> {
    const before = lane.reads;
    const next = await batches.next();
    if (next.done) return undefined;
    return lane.reads === before ? fetch() : { text: next.value, reads: lane.reads - before };
  }
  async function* fill(): AsyncIterable<Buffer> {
    while (portion.reads < portionReads && (held ??= await fetch())) {
      const { text, reads: all } = held;
      const room = portionReads - portion.reads;
      const { reads, end } = all <= room ? { reads: all, end: text.length } : leadingReads(text, lane, room);
      held = reads < all ? { text: text.subarray(end), reads: all - reads } : undefined;
      portion.reads += reads;
      yield text.subarray(0, end);
    }
  }
  let portion: Portion;
  try {
    while ((held ??= await fetch())) yield (portion = { ...lane, reads: 0, fastq: fill() });
  } finally {
    await batches.return?.();
  }
}

/** A portion from its text, which may come cut anywhere. */
export function portionOf(lane: Lane, chunks: AsyncIterable<Buffer>): Portion {
  async function* batches(): AsyncIterable<Buffer> {
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of chunks) {
      const text = Buffer.concat([rest, chunk]);
      const { reads, end } = leadingReads(text, lane);
      rest = text.subarray(end);
      portion.reads += reads;
      if (reads > 0) yield text.subarray(0, end);
    }
  }
  const portion: Portion = { ...lane, reads: 0, fastq: batches() };
  return portion;
}
