import { canonicalContig, type Call } from '../../core/variants/variant.js';
import {
  countBases,
  groupByContig,
  IntervalIndex,
  mergeIntervals,
  subtractIntervals,
  type Interval,
} from '../intervals.js';
import { isPassing, isSnv } from './call-stats.js';

/** Positions are 0-based. */
export interface ContigGenotypes {
  /** Start and end of each stretch where no listed SNV means two reference alleles. */
  known: number[];
  het: number[];
  hom: number[];
}

/** A sample's autosomal SNV genotypes, as plain data. It needs no list of common sites, so it works on any panel. */
export interface Fingerprint {
  assembly: string;
  /** False if only its own SNVs are known, so that the alleles which it lacks cannot be counted. */
  tellsKin: boolean;
  /** It may have lost alleles of its person, and gained a few. */
  isTumour?: boolean;
  /** By canonical name. */
  contigs: Record<string, ContigGenotypes>;
}

/** Under this depth a missed heterozygous SNV is too likely. */
export const FINGERPRINT_DEPTH = 12;
/** About 4,000 SNVs. Of a larger panel only some windows are used. */
const MAX_TERRITORY = 6_000_000;
const WINDOW_BASES = 2048;

export const isAutosome = (chrom: string): boolean => !/^(X|Y|MT)$/.test(canonicalContig(chrom));

/** A number from 0 to 1 that depends only on the place, so that all samples and panels favour the same windows. */
function windowRank(window: number): number {
  return (Math.imul(window, 0x9e3779b1) >>> 0) / 2 ** 32;
}

/** The part of the targets that a fingerprint is taken from. */
export function fingerprintRegions(targets: readonly Interval[]): Interval[] {
  const autosomal = mergeIntervals(targets).filter(({ chrom }) => isAutosome(chrom));
  const share = MAX_TERRITORY / countBases(autosomal);
  if (share >= 1) return autosomal;
  const kept: Interval[] = [];
  for (const { chrom, start, end } of autosomal)
    for (let window = Math.floor(start / WINDOW_BASES); window * WINDOW_BASES < end; window++)
      if (windowRank(window) < share)
        kept.push({
          chrom,
          start: Math.max(start, window * WINDOW_BASES),
          end: Math.min(end, (window + 1) * WINDOW_BASES),
        });
  return kept;
}

/** Null for a call that is no clean germline SNV. A tumour's calls have a fraction and no genotype. */
function genotypeOf(call: Call): 'het' | 'hom' | null {
  const { hz, ab, read_depth: depth } = call;
  if (!isSnv(call) || (depth !== null && depth < FINGERPRINT_DEPTH) || !isPassing(call)) return null;
  if (ab === null) return hz === 'het' || hz === 'hom' ? hz : null;
  return ab >= 0.9 ? 'hom' : ab >= 0.25 && ab <= 0.75 ? 'het' : null;
}

/**
 * `covered` is where the sample was read deeply enough; null if that is not known, when only its own SNVs are.
 * The place of a doubtful call is unknown, not reference.
 */
export function makeFingerprint(
  assembly: string,
  calls: readonly Call[],
  covered: readonly Interval[] | null,
): Fingerprint {
  const placed = calls.map((call) => ({
    chrom: call.chrom,
    start: call.pos - 1,
    end: call.pos - 1 + call.ref.length,
    genotype: genotypeOf(call),
  }));
  const snvs = placed.filter(({ genotype }) => genotype !== null);
  const known = subtractIntervals(
    covered ?? snvs,
    placed.filter(({ genotype }) => genotype === null),
  );
  const index = new IntervalIndex(known);
  const snvsByContig = groupByContig(
    snvs.filter(({ chrom, start, end }) => index.overlaps(chrom, start, end)),
  );
  const contigs = [...groupByContig(known)].map(([chrom, stretches]): [string, ContigGenotypes] => {
    const positions = (genotype: string) =>
      (snvsByContig.get(chrom) ?? []).filter((snv) => snv.genotype === genotype).map(({ start }) => start);
    const edges = stretches.flatMap(({ start, end }) => [start, end]);
    return [canonicalContig(chrom), { known: edges, het: positions('het'), hom: positions('hom') }];
  });
  return { assembly, tellsKin: covered !== null, contigs: Object.fromEntries(contigs) };
}
