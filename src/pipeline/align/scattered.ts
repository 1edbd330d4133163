// Alignment in several jobs: the lanes are cut into files, each part aligns some, and their records are read in order.
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createBrotliCompress, createBrotliDecompress } from 'node:zlib';
import { VaryaError } from '../../core/errors.js';
import { jobsFor, pieceName, scatter } from '../steps/scatter.js';
import { keepFolder, takeOver, type StepContext } from '../steps/steps.js';
import { bytesOfLanes, type Lane } from './lanes.js';
import { cutLane, portionOf, type Portion } from './portions.js';

/** Gives SAM records, with no header. */
export type AlignPortion = (portion: Portion, context: StepContext) => AsyncIterable<Buffer>;

/** About what a read of 150 bases takes in a compressed FASTQ. */
const BYTES_PER_READ = 60;
const CHUNK_BYTES = 1 << 20;
const CUTTING = { name: 'align.cut', title: 'the cutting of the reads into portions' };
const RECORDS_FILE = 'records.br';

const portionFile = (piece: number) => `${piece + 1}.fastq.br`;

/** The files are read once, so speed counts for more than size. */
function pack(chunks: AsyncIterable<Buffer>, path: string, { signal }: StepContext): Promise<void> {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1 };
  return pipeline(chunks, createBrotliCompress({ params, chunkSize: CHUNK_BYTES }), createWriteStream(path), {
    signal,
  });
}

async function* unpack(path: string): AsyncIterable<Buffer> {
  const text = createBrotliDecompress({ chunkSize: CHUNK_BYTES });
  // A fault of either shows in the reading of `text`.
  pipeline(createReadStream(path, { highWaterMark: CHUNK_BYTES }), text).catch(() => undefined);
  yield* text;
}

/** By the files' sizes: their reads are not counted until they are cut, which is a copy that one job does not need. */
export async function isWorthScattering(lanes: Lane[], context: StepContext): Promise<boolean> {
  const bytes = await bytesOfLanes(lanes);
  return context.steps !== undefined && jobsFor(bytes / BYTES_PER_READ, context) > 1;
}

/** The records of all lanes, as one job would have given them, and the number of reads that they are of. */
export async function alignScattered(
  lanes: Lane[],
  align: AlignPortion,
  context: StepContext,
): Promise<{ records: AsyncIterable<Buffer>; reads: number }> {
  const { kept } = context.steps!;
  const portions = await keepFolder(CUTTING, context, async (context, folder) => {
    const cut: { lane: number; reads: number }[] = [];
    for (const [index, lane] of lanes.entries())
      for await (const portion of cutLane(lane, context.keeping!.portionReads)) {
        await pack(portion.fastq, join(folder, portionFile(cut.length)), context);
        cut.push({ lane: index, reads: portion.reads });
      }
    context.log(`The reads are cut into ${cut.length} portions.`);
    return cut;
  });
  const reads = portions.reduce((sum, portion) => sum + portion.reads, 0);

  async function finish(piece: number): Promise<void> {
    const { lane, reads: given } = portions[piece]!;
    const portion = portionOf(lanes[lane]!, unpack(join(kept.folderOf(CUTTING.name), portionFile(piece))));
    await keepFolder({ name: pieceName('align', piece) }, context, async (context, folder) => {
      await pack(align(portion, context), join(folder, RECORDS_FILE), context);
      if (portion.reads !== given)
        throw new VaryaError('pipeline:readsLost', {
          file: portion.files.R1.name,
          given,
          seen: portion.reads,
        });
    });
  }
  const count = portions.length;
  await scatter({ step: 'align', count, jobs: jobsFor(reads, context) }, context, async (pieces) => {
    for (const piece of pieces) await finish(piece);
  });

  async function* records(): AsyncIterable<Buffer> {
    for (let piece = 0; piece < count; piece++) {
      const name = pieceName('align', piece);
      await takeOver({ name, title: `the alignment of portion ${piece + 1}` }, kept, context);
      yield* unpack(join(kept.folderOf(name), RECORDS_FILE));
    }
  }
  return { records: records(), reads };
}
