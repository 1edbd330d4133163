import type { Sex } from '../../core/analysis/kinds.js';
import { canonicalContig, type Call } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import { IntervalIndex } from '../intervals.js';
import { sexSpecificRegions } from '../sex-chromosomes.js';

/** Odds of a thousand to one for two alleles are needed before a single copy is doubted. */
const SECOND_ALLELE_PHRED = 30;
/** Where there is one copy, no fraction is too low for being under a half. Under this, noise is the likelier cause. */
const LEAST_MOSAIC_FRACTION = 0.1;

export const PLOIDY_FILTER = {
  ploidy_conflict: "The sample's sex does not allow it: a call on a woman's Y",
};

export const isSexChromosome = (chrom: string): boolean => /^[XY]$/.test(canonicalContig(chrom));

/** The sex to call by. When the reads contradict what was declared, neither is trusted. */
export function sexToCallBy(declared: Sex, inferred: Sex): Sex {
  return inferred === 'unknown' || inferred === declared ? declared : 'unknown';
}

const withTerm = (terms: string | null, term: string) =>
  terms === null || terms === 'PASS' ? term : `${terms}&${term}`;

/** The parts of X and Y outside the pseudo-autosomal regions. */
export const sexSpecificIndex = (genome: Pick<Genome, 'contigs'>): IntervalIndex =>
  new IntervalIndex([...sexSpecificRegions(genome, 'X'), ...sexSpecificRegions(genome, 'Y')]);

/** Turns a call that was made as diploid into what the sample's sex allows. */
export function applyPloidy(
  call: Call,
  heterozygousQuality: number,
  sex: Sex,
  sexSpecific: IntervalIndex,
): Call {
  if (!sexSpecific.overlaps(call.chrom, call.pos - 1, call.pos)) return call;
  if (sex === 'female' && canonicalContig(call.chrom) === 'X') return call;
  if (sex === 'unknown') return { ...call, flags: withTerm(call.flags, 'unknown_ploidy') };
  if (sex === 'female') return { ...call, filter: withTerm(call.filter, 'ploidy_conflict') };
  // A boy affected by PCDH19, MECP2 or CDKL5 is often a mosaic, or has a second X: the call must not be lost.
  if (call.hz === 'het' && heterozygousQuality >= SECOND_ALLELE_PHRED) {
    const isKept = call.filter === 'low_fraction' && (call.ab ?? 0) >= LEAST_MOSAIC_FRACTION;
    return { ...call, filter: isKept ? 'PASS' : call.filter, flags: withTerm(call.flags, 'possible_mosaic') };
  }
  if (call.hz === null) return call;
  const flags = call.flags?.split('&').filter((flag) => call.hz === 'het' || flag !== 'uncertain_zygosity');
  return { ...call, hz: 'hemi', phase: null, flags: flags?.join('&') || null };
}
