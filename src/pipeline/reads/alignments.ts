// Sorted reads, as CRAM or BAM, of which only the pieces that a question needs are fetched.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { scanBam, type BamRead } from '../../genomics/formats/bam.js';
import { mergeIntervals, type Interval } from '../../genomics/intervals.js';
import { streamPipe } from '../programs/run.js';
import { bamExcerpter } from './bam-excerpt.js';
import { cramExcerpter } from './cram-excerpt.js';
import { decodingOptions } from './cram.js';
import { localFile, type RangedFile } from './ranged-file.js';

interface AlignmentFiles {
  reads: RangedFile;
  index: RangedFile;
  /** The reference of a CRAM. A BAM has none. */
  fasta?: string;
}

interface Choice {
  /** A read with any of these flags is left out. */
  without?: number;
  isCompressed?: boolean;
  signal?: AbortSignal;
}

/** A BAM of the reads that overlap any of the windows, each once. */
export type Alignments = (windows: readonly Interval[], choice?: Choice) => AsyncIterable<Buffer>;

export async function openAlignments(
  { reads, index, fasta }: AlignmentFiles,
  signal?: AbortSignal,
): Promise<Alignments> {
  const excerpt = await (fasta ? cramExcerpter(reads, index, signal) : bamExcerpter(reads, index));
  return async function* (given, { without = 0, isCompressed, signal } = {}) {
    const windows = mergeIntervals(given);
    const folder = await mkdtemp(join(tmpdir(), 'varya-windows-'));
    try {
      const bed = join(folder, 'windows.bed');
      await writeFile(bed, windows.map(({ chrom, start, end }) => `${chrom}\t${start}\t${end}\n`).join(''));
      const format = [isCompressed ? '-1' : '-u', '--no-PG', ...(fasta ? decodingOptions(fasta) : [])];
      yield* streamPipe([['samtools', 'view', ...format, '-F', String(without), '-L', bed, '-']], {
        input: excerpt(windows),
        signal,
      });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  };
}

/** Of a BAM on this machine, with its index beside it. */
export async function openBam(bam: string): Promise<Alignments> {
  return openAlignments({ reads: await localFile(bam), index: await localFile(`${bam}.bai`) });
}

/** As `scanBam`, of a BAM as samtools gives it. */
export function scanPackedBam(
  bam: AsyncIterable<Buffer>,
  visit: (read: BamRead, chrom: string) => void,
): Promise<void> {
  return pipeline(Readable.from(bam), createGunzip({ chunkSize: 1 << 16 }), (unpacked) =>
    scanBam(unpacked, visit),
  );
}
