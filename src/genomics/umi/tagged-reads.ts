import { readBytes, type FileSource } from '../decoding/bytes.js';
import { BamRead, FLAG, recordBatches } from '../formats/bam.js';
import { isConsensusRead } from './evidence.js';

/** So many reads of a library with UMIs hold a duplicate, if duplicates were marked. */
const SURVEYED_READS = 50_000;

async function someRead(
  bam: FileSource,
  limit: number,
  test: (read: BamRead) => boolean,
): Promise<boolean | null> {
  const read = new BamRead();
  let seen = 0;
  for await (const { records, starts } of recordBatches(readBytes(bam))) {
    for (const at of starts) {
      read.moveTo(records, at);
      if (test(read)) return true;
      if (++seen === limit) return false;
    }
  }
  return seen > 0 ? false : null;
}

/** Whether a BAM's reads each stand for a family, as Varya's and fgbio's do. */
export async function holdsConsensus(bam: FileSource): Promise<boolean> {
  return (await someRead(bam, 1, isConsensusRead)) === true;
}

/** Whether a BAM starts with reads that have neither UMIs nor any sign that they once had. */
export async function lacksUmis(bam: FileSource): Promise<boolean> {
  const isTold = (read: BamRead) =>
    (read.flags & FLAG.duplicate) !== 0 || read.textTag('RX') !== undefined || isConsensusRead(read);
  return (await someRead(bam, SURVEYED_READS, isTold)) === false;
}
