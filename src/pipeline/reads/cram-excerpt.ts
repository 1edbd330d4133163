// A CRAM's containers each stand alone, so its header, some of them and its end are a CRAM too.
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { IntervalIndex } from '../../genomics/intervals.js';
import { JOINED_GAP_BYTES, pieceOf, type Excerpter, type RangedFile } from './ranged-file.js';
import { field, headerOf, isContigLine } from './sam-header.js';

/** The empty container that ends a file of version 3. */
const END_BYTES = 38;

/** A line of a `.crai`. Positions are 0-based, and `offset` is that of the slice's container. */
interface Slice {
  contig: number;
  start: number;
  end: number;
  offset: number;
}

async function readSlices(index: RangedFile): Promise<Slice[]> {
  const text = (await promisify(gunzip)(await buffer(pieceOf(index)))).toString('latin1');
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [contig = -1, position = 0, span = 0, offset = 0] = line.split('\t', 4).map(Number);
      return { contig, start: position - 1, end: position - 1 + span, offset };
    });
}

export async function cramExcerpter(
  reads: RangedFile,
  index: RangedFile,
  signal?: AbortSignal,
): Promise<Excerpter> {
  const slices = await readSlices(index);
  const endOffset = reads.size - END_BYTES;
  const offsets = [...new Set(slices.map(({ offset }) => offset)), endOffset];
  const header = await buffer(pieceOf(reads, 0, offsets[0]));
  const end = await buffer(pieceOf(reads, endOffset));
  const lines = await headerOf('-', { input: [header, end], signal });
  const contigs = lines.filter(isContigLine).map((line) => field(line, 'SN') ?? '');

  return async function* (windows) {
    const wanted = new IntervalIndex(windows);
    const isWanted = ({ contig, start, end }: Slice) =>
      contig >= 0 && wanted.overlapping(contigs[contig]!, start, end).length > 0;
    const chosen = new Set(slices.filter(isWanted).map(({ offset }) => offset));
    const pieces: { start: number; end: number }[] = [];
    for (const [at, start] of offsets.entries()) {
      if (!chosen.has(start)) continue;
      const last = pieces.at(-1);
      if (last && start - last.end <= JOINED_GAP_BYTES) last.end = offsets[at + 1]!;
      else pieces.push({ start, end: offsets[at + 1]! });
    }
    yield header;
    for (const piece of pieces) yield* pieceOf(reads, piece.start, piece.end);
    yield end;
  };
}
