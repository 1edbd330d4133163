import { stat } from 'node:fs/promises';
import { MEGABYTE } from '../../genomics/decoding/bytes.js';
import type { AnalysisJob } from '../job.js';
import { PROFILE_SETTINGS } from '../profiles.js';
import type { Aligner } from '../references/indexes.js';

/** At its peak, which for minimap2 is while the index is built. */
const INDEX_BYTES_PER_BASE: Record<Aligner, number> = { minimap2: 4, bwa: 1.8 };
/** Trimming, sorting and Varya itself. */
const OTHER_MEGABYTES = 1500;
const BASES_PER_PACKED_BYTE = 3.5;

/** About what aligning FASTQ files to this reference holds. */
export async function alignmentMegabytes({
  profile,
  reference,
}: Pick<AnalysisJob, 'profile' | 'reference'>): Promise<number> {
  const { path } = reference.fasta;
  const bases = (await stat(path)).size * (/\.b?gz$/i.test(path) ? BASES_PER_PACKED_BYTE : 1);
  return (
    OTHER_MEGABYTES + Math.ceil((INDEX_BYTES_PER_BASE[PROFILE_SETTINGS[profile].aligner] * bases) / MEGABYTE)
  );
}
