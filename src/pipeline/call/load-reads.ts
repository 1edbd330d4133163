import { Readable } from 'node:stream';
import { ReadDensity } from '../../genomics/calling/read-density.js';
import { Read, SortedReads } from '../../genomics/calling/reads.js';
import { readBytes } from '../../genomics/decoding/bytes.js';
import { BamRead, recordBatches } from '../../genomics/formats/bam.js';
import { streamPipe, type Command, type RunOptions } from '../programs/run.js';

/** Unmapped, secondary, failed and duplicate records. */
const UNUSED_READS = '0x704';

function batchesOver(bam: string, bed: string, options: RunOptions) {
  const view: Command = ['samtools', 'view', '-u', '--no-PG', '-F', UNUSED_READS, '-M', '-L', bed, bam];
  const open = () => Promise.resolve(Readable.from(streamPipe([view], options)));
  return recordBatches(readBytes({ path: bam, name: bam, open }));
}

const isLaidDown = (read: BamRead) => read.length > 0 && read.end > read.start;

/** The reads over a BED's regions; or, if they are more than `limit`, only how they are spread. */
export async function loadReads(
  bam: string,
  bed: string,
  limit: number,
  options: RunOptions,
): Promise<SortedReads | ReadDensity> {
  const reads: Read[] = [];
  let density: ReadDensity | undefined;
  for await (const { records, starts } of batchesOver(bam, bed, options)) {
    for (const at of starts) {
      const read = new Read(records, at);
      if (isLaidDown(read)) reads.push(read);
    }
    if (reads.length > limit) density ??= new ReadDensity();
    if (density) for (const { start } of reads.splice(0)) density.add(start);
  }
  return density ?? new SortedReads(reads);
}

/** The reads that pass the test, each in bytes of its own so that the others are not held with it. */
export async function loadThinnedReads(
  bam: string,
  bed: string,
  isKept: (read: BamRead) => boolean,
  options: RunOptions,
): Promise<SortedReads> {
  const reads: Read[] = [];
  const read = new BamRead();
  for await (const { records, starts } of batchesOver(bam, bed, options)) {
    for (const at of starts) {
      read.moveTo(records, at);
      if (isLaidDown(read) && isKept(read)) reads.push(new Read(read.ownBytes(), 0));
    }
  }
  return new SortedReads(reads);
}
