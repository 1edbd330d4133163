// What an analysis keeps for calling copy number later, beside other samples and without its reads.
import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { AnalysisMethod } from '../../core/analysis/kinds.js';
import { customAssembly } from '../../core/analysis/reference.js';
import { canonicalContig } from '../../core/variants/variant.js';
import type { Bin } from '../../genomics/copy-number/bins.js';
import type { AnalysisJob } from '../job.js';
import { PROFILE_SETTINGS } from '../profiles.js';

export const COUNT_FILES = {
  bins: 'count-bins.json.gz',
  /** A little-endian 32-bit number for each bin. It is all that is read of a reference. */
  counts: 'counts.bin',
} as const;

export interface BinsFile {
  method: AnalysisMethod;
  bins: Bin[];
}

export async function writeCounts(folder: string, file: BinsFile, counts: Uint32Array): Promise<void> {
  await writeFile(join(folder, COUNT_FILES.bins), await promisify(gzip)(JSON.stringify(file), { level: 1 }));
  await writeFile(join(folder, COUNT_FILES.counts), counts);
}

export async function readBins(path: string): Promise<BinsFile> {
  return JSON.parse((await promisify(gunzip)(await readFile(path))).toString()) as BinsFile;
}

export async function readCounts(path: string): Promise<Uint32Array> {
  return new Uint32Array(new Uint8Array(await readFile(path)).buffer);
}

type CountedJob = Pick<AnalysisJob, 'reference' | 'profile'> & {
  input: Pick<AnalysisJob['input'], 'kind'>;
  panel: Pick<AnalysisJob['panel'], 'preprocessing'>;
};

/** Equal for analyses whose counts, and whose errors, can be compared. */
export function countKey(
  { reference, panel, input, profile }: CountedJob,
  { method, bins }: BinsFile,
): string {
  // GRCh37's FASTAs differ in their decoys and haplotypes, and so in where reads go. Stored keys name the FASTA too.
  const assembly = reference.assembly === 'GRCh37' ? customAssembly(reference.fasta) : reference.assembly;
  const hash = createHash('sha256').update(`${assembly} ${method}`);
  if (panel.preprocessing.consensus === true) hash.update(' consensus');
  // It trusts fewer reads of a repeat than bwa and its like do, which beside their counts would look like deletions.
  if (input.kind === 'fastq' && PROFILE_SETTINGS[profile].aligner === 'minimap2') hash.update(' minimap2');
  for (const { chrom, start, end } of bins) hash.update(` ${canonicalContig(chrom)}:${start}-${end}`);
  return hash.digest('hex');
}
