// Aligned reads are worked on as BAM and kept as CRAM.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { RESULT_FILES } from '../job.js';
import { runPipe, runProgram, type RunOptions } from '../programs/run.js';
import { DICTIONARY_NAME } from '../references/indexes.js';
import {
  field,
  headerOf,
  headerText,
  isContigLine,
  isGroupLine,
  withField,
  withoutField,
} from './sam-header.js';

export const CRAM_FILES = { reads: 'reads.cram', index: 'reads.cram.crai' } as const;

/**
 * Version 3.1 is a draft to the oldest samtools that Varya runs. Higher levels add more CPU than they save bytes,
 * and a slice is the least that a pileup must fetch and decode: see `npm run bench:storage`. MD and NM are kept as
 * they came, since the aligner may have seen a masked reference.
 */
export const CRAM_FORMAT = 'cram,version=3.0,level=1,seqs_per_slice=4000,store_md=1,store_nm=1';

/** With these, samtools gives the tags that were stored and makes up none. */
export const decodingOptions = (fasta: string): string[] => [
  '--reference',
  fasta,
  '--input-fmt-option',
  'decode_md=0',
];

const MAX_THREADS = 4;
const extraThreads = (threads: number) => ['-@', String(Math.min(threads, MAX_THREADS) - 1)];

/** By the contig's name. With them in the header, samtools need not read the whole genome for its own. */
async function checksumsOf(fasta: string): Promise<Map<string | undefined, string | undefined>> {
  const lines = (await readFile(join(dirname(fasta), DICTIONARY_NAME), 'utf8')).split('\n');
  return new Map(lines.filter(isContigLine).map((line) => [field(line, 'SN'), field(line, 'M5')]));
}

/** The file goes to people who are not to see the server's folders. `provenance.json` has the commands. */
function withoutPaths(line: string): string {
  if (isContigLine(line)) return withoutField(line, 'UR');
  return line.startsWith('@PG') && field(line, 'CL')?.includes('/') ? withoutField(line, 'CL') : line;
}

interface Packing {
  /** As `prepareFasta` gives it. */
  fasta: string;
  /** As a SAM header may spell it. */
  sample: string;
  threads: number;
  scratchFolder: string;
}

/** Writes a folder's sorted reads.bam as reads.cram with its index, and leaves the BAM. */
export async function writeCram(
  folder: string,
  { fasta, sample, threads, scratchFolder }: Packing,
  options: RunOptions,
): Promise<void> {
  const bam = join(folder, RESULT_FILES.reads);
  const cram = join(folder, CRAM_FILES.reads);
  const checksums = await checksumsOf(fasta);
  const header = (await headerOf(bam, options)).map(withoutPaths).map((line) => {
    if (isGroupLine(line)) return withField(line, 'SM', sample);
    const checksum = isContigLine(line) && checksums.get(field(line, 'SN'));
    return checksum ? withField(line, 'M5', checksum) : line;
  });
  // An imported file may have decoys that the reference lacks. Its bases are then all kept in the CRAM itself.
  const hasOtherContigs = header.some((line) => isContigLine(line) && !checksums.has(field(line, 'SN')));
  const encoding = hasOtherContigs
    ? ['-O', `${CRAM_FORMAT},no_ref=1`]
    : ['-O', CRAM_FORMAT, '--reference', fasta];
  const headerFile = join(scratchFolder, 'cram-header.sam');
  await writeFile(headerFile, headerText(header));
  await runPipe(
    [
      ['samtools', 'reheader', '--no-PG', headerFile, bam],
      [
        'samtools',
        'view',
        '--no-PG',
        ...extraThreads(threads),
        ...encoding,
        '--write-index',
        '-o',
        cram,
        '-',
      ],
    ],
    options,
  );
  // samtools has put the reference's path on each contig's line. The header keeps its room, so the index stands.
  await runProgram(['samtools', 'reheader', '--no-PG', '--in-place', headerFile, cram], options);
  await rm(headerFile);
}

/** Writes a CRAM's reads to `bam`, with an index beside it. */
export async function writeBam(
  cram: AsyncIterable<Buffer>,
  { fasta, bam, threads = 1 }: { fasta: string; bam: string; threads?: number },
  options: RunOptions,
): Promise<void> {
  const output = ['-O', 'bam,level=2', '--write-index', '-o', `${bam}##idx##${bam}.bai`];
  await runProgram(
    ['samtools', 'view', '--no-PG', ...extraThreads(threads), ...decodingOptions(fasta), ...output, '-'],
    { ...options, input: cram },
  );
}
