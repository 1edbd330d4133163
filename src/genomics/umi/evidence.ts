// How a consensus read says what stands behind it.
import type { BamRead } from '../formats/bam.js';

/** The reads of the molecule, and those of each of its strands. The names are fgbio's. */
export const FAMILY_TAGS = { reads: 'cD', firstStrand: 'aD', secondStrand: 'bD' } as const;

export const isConsensusRead = (read: BamRead): boolean => read.countTag(FAMILY_TAGS.reads) !== undefined;

/**
 * The highest quality of a base by what confirms it. A second read undoes the sequencer's errors and late PCR's;
 * only the other strand undoes damage and the first copy's.
 */
export const QUALITY_CEILINGS = { read: 40, strand: 50, duplex: 60 } as const;

/** From the weakest to the strongest. */
export const GRADES = ['read', 'strand', 'duplex'] as const;

/** A place in `GRADES`. */
export const gradeOf = (quality: number): number =>
  quality > QUALITY_CEILINGS.strand ? 2 : quality > QUALITY_CEILINGS.read ? 1 : 0;
