import type { Sex } from '../../core/analysis/kinds.js';
import { canonicalContig, type Call } from '../../core/variants/variant.js';
import type { Build } from '../formats/build.js';

/** The pseudo-autosomal regions as the Genome Reference Consortium gives them: 1-based, both ends included. */
const PSEUDO_AUTOSOMAL: Record<Build, Record<string, [number, number][]>> = {
  GRCh37: {
    X: [
      [60_001, 2_699_520],
      [154_931_044, 155_260_560],
    ],
    Y: [
      [10_001, 2_649_520],
      [59_034_050, 59_363_566],
    ],
  },
  GRCh38: {
    X: [
      [10_001, 2_781_479],
      [155_701_383, 156_030_895],
    ],
    Y: [
      [10_001, 2_781_479],
      [56_887_903, 57_217_415],
    ],
  },
};

/** Odds of a thousand to one for two alleles are needed before a single copy is doubted. */
const SECOND_ALLELE_PHRED = 30;

export const PLOIDY_FILTER = {
  ploidy_conflict: "The sample's sex does not allow it: two alleles on a man's X or Y, or any on a woman's Y",
};

export const isSexChromosome = (chrom: string): boolean => /^[XY]$/.test(canonicalContig(chrom));

/** The sex to call by. When the reads contradict what was declared, neither is trusted. */
export function sexToCallBy(declared: Sex, inferred: Sex): Sex {
  return inferred === 'unknown' || inferred === declared ? declared : 'unknown';
}

const withTerm = (terms: string | null, term: string) =>
  terms === null || terms === 'PASS' ? term : `${terms}&${term}`;

/** Turns a call that was made as diploid into what the sample's sex allows. A genome of no known build has no PARs. */
export function applyPloidy(call: Call, heterozygousQuality: number, sex: Sex, build: Build | null): Call {
  const contig = canonicalContig(call.chrom);
  const isShared =
    build && PSEUDO_AUTOSOMAL[build][contig]?.some(([from, to]) => call.pos >= from && call.pos <= to);
  if (!isSexChromosome(contig) || isShared || (sex === 'female' && contig === 'X')) return call;
  if (sex === 'unknown') return { ...call, flags: withTerm(call.flags, 'unknown_ploidy') };
  if (sex === 'female' || (call.hz === 'het' && heterozygousQuality >= SECOND_ALLELE_PHRED))
    return { ...call, filter: withTerm(call.filter, 'ploidy_conflict') };
  if (call.hz === null) return call;
  const flags = call.flags?.split('&').filter((flag) => call.hz === 'het' || flag !== 'uncertain_zygosity');
  return { ...call, hz: 'hemi', phase: null, flags: flags?.join('&') || null };
}
