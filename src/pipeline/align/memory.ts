import { stat } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { InputError } from '../../core/errors.js';
import { MEGABYTE } from '../../genomics/decoding/bytes.js';
import type { AnalysisJob } from '../job.js';
import { PROFILE_SETTINGS } from '../profiles.js';
import type { Aligner } from '../references/indexes.js';

type Aligned = Pick<AnalysisJob, 'profile' | 'reference'>;

/** What an aligner holds. minimap2's share falls as a genome has more repeats, and this is for one with few. */
const BYTES_PER_BASE: Record<Aligner, number> = { minimap2: 6, bwa: 1.8 };
/** Trimming, sorting and Varya itself. */
const OTHER_MEGABYTES = 1500;
const BASES_PER_PACKED_BYTE = 3.5;
/** With under this share of the estimate there is no hope. */
const LEAST_SHARE = 0.6;

/** About what aligning FASTQ files to this reference holds. */
export async function alignmentMegabytes({ profile, reference }: Aligned): Promise<number> {
  const { path } = reference.fasta;
  const bases = (await stat(path)).size * (/\.b?gz$/i.test(path) ? BASES_PER_PACKED_BYTE : 1);
  return OTHER_MEGABYTES + Math.ceil((BYTES_PER_BASE[PROFILE_SETTINGS[profile].aligner] * bases) / MEGABYTE);
}

/** Says so at once, where the aligner would be killed minutes later and perhaps take the server with it. */
export async function requireMemory(job: Aligned, megabytes = totalmem() / MEGABYTE): Promise<void> {
  const needed = await alignmentMegabytes(job);
  if (PROFILE_SETTINGS[job.profile].aligner === 'bwa' || megabytes >= LEAST_SHARE * needed) return;
  throw new InputError('pipeline:tooLittleMemory', {
    reference: job.reference.name,
    needed: Math.ceil(needed / 1024),
    present: Math.round(megabytes / 1024),
  });
}
