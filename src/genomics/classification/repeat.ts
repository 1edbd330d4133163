// A repeat by its own locus's thresholds. Whatever the call leaves open, and could be pathogenic, is `uncertain`.
import { unitsOf, type RepeatAllele } from '../../core/findings/repeat-alleles.js';
import type { RepeatVerdict } from '../../core/findings/repeat.js';
import type { RepeatLocus, UnitRange } from '../sources/tables/repeat-loci.js';

const MILDEST_FIRST = ['normal', 'intermediate', 'uncertain', 'pathogenic'] as const;
type Size = (typeof MILDEST_FIRST)[number];
const severity = (size: Size) => MILDEST_FIRST.indexOf(size);

/** Each IUPAC code stands at the index whose bits are its bases: A, C, G and T. */
const IUPAC = '-ACMGRSVTWYHKDBN';
const bitsOf = (motif: string) => [...motif].map((code) => Math.max(0, IUPAC.indexOf(code)));
const complement = (bits: number) => ((bits & 1) << 3) | ((bits & 2) << 1) | ((bits & 4) >> 1) | (bits >> 3);

/** From any of its bases and on either strand, since catalogues differ in both. */
function fits(motif: string, pattern: string, agree: (own: number, wanted: number) => boolean): boolean {
  if (motif.length !== pattern.length) return false;
  const wanted = bitsOf(pattern);
  const forward = bitsOf(motif);
  return [forward, forward.map(complement).reverse()].some((own) =>
    own.some((_, shift) => wanted.every((bits, at) => agree(own[(at + shift) % own.length]!, bits))),
  );
}

const isSurely = (motif: string, patterns: string[]) =>
  patterns.some((pattern) => fits(motif, pattern, (own, wanted) => (own & wanted) === own));

export const mayBe = (motif: string, patterns: string[]): boolean =>
  /^N+$/.test(motif) ||
  patterns.some((pattern) => fits(motif, pattern, (own, wanted) => (own & wanted) !== 0));

/** As in RFC1 and DAB1, where disease comes of a motif that the reference lacks. */
export const isOfOtherMotif = ({ referenceMotifs, pathogenicMotifs }: RepeatLocus): boolean =>
  referenceMotifs.length > 0 && !referenceMotifs.some((motif) => mayBe(motif, pathogenicMotifs));

const holds = (range: UnitRange | undefined, units: number) =>
  range !== undefined && range.min <= units && units <= range.max;

/** `max` is only the longest that has been published, unless it is a shorter repeat that does the harm. */
export const isOpenAbove = ({ normal, pathogenic }: RepeatLocus): boolean =>
  (pathogenic?.max ?? 0) > (normal?.max ?? 0);

function sizeOf(locus: RepeatLocus, pathogenic: UnitRange, units: number): Size {
  const { normal, intermediate } = locus;
  if (holds(normal, units)) return 'normal';
  if (holds(pathogenic, units) || (units > pathogenic.max && isOpenAbove(locus))) return 'pathogenic';
  if (holds(intermediate, units)) return 'intermediate';
  if (!normal) return units === 0 ? 'normal' : 'uncertain';
  // Where everybody has one length, a shorter allele is as strange as a longer.
  return units < normal.min && (normal.min < normal.max || isOfOtherMotif(locus)) ? 'normal' : 'uncertain';
}

export interface MeasuredAllele {
  allele: RepeatAllele;
  /** The most units, of all motifs, that the reads allow. */
  most: number;
}

function judgeAllele(
  locus: RepeatLocus,
  pathogenic: UnitRange,
  { allele, most }: MeasuredAllele,
  referenceBases: number,
): Size {
  const { pathogenicMotifs } = locus;
  const isSwitch = isOfOtherMotif(locus);
  const possible = allele.filter(({ motif }) => mayBe(motif, pathogenicMotifs));
  const sure = possible.filter(
    ({ motif }) => isSurely(motif, pathogenicMotifs) || (!isSwitch && !/^N+$/.test(motif)),
  );
  const size = sizeOf(locus, pathogenic, unitsOf(sure));

  const slack = Math.max(0, most - unitsOf(allele));
  // A caller that knows only the reference's motif counts a long stretch of another as that one.
  const gained = most - referenceBases / (allele[0]?.motif.length ?? 1);
  const ceilings = [possible.length > 0 ? unitsOf(possible) + slack : 0, isSwitch ? Math.floor(gained) : 0];
  const mayBePathogenic = ceilings.some(
    (units) => units > unitsOf(sure) && sizeOf(locus, pathogenic, units) === 'pathogenic',
  );
  // Short reads underestimate a long allele, and do not tell its motif.
  const isUntold =
    isSwitch &&
    unitsOf(possible) > unitsOf(sure) &&
    sizeOf(locus, pathogenic, unitsOf(possible)) === 'intermediate';
  return size !== 'pathogenic' && (mayBePathogenic || isUntold) ? 'uncertain' : size;
}

export interface RepeatJudgement {
  verdict: RepeatVerdict;
  isBiallelic: boolean;
}

/** A null allele was not measured. */
export function judgeRepeat(
  locus: RepeatLocus,
  alleles: (MeasuredAllele | null)[],
  referenceBases: number,
): RepeatJudgement {
  const { pathogenic, inheritance, isDisputed } = locus;
  if (!pathogenic) return { verdict: 'no_thresholds', isBiallelic: false };
  const sizes = alleles
    .flatMap((each) => (each ? judgeAllele(locus, pathogenic, each, referenceBases) : []))
    .sort((a, b) => severity(b) - severity(a));
  const [worst = 'normal', other] = sizes;
  const isBiallelic = other === 'pathogenic';
  const isRecessive = inheritance.length > 0 && inheritance.every((mode) => /^[AX]R$/.test(mode));

  function verdict(): RepeatVerdict {
    if (worst !== 'pathogenic')
      return sizes.length < alleles.length && worst === 'normal' ? 'not_measured' : worst;
    if (isDisputed) return 'uncertain';
    return isRecessive && other === 'normal' ? 'carrier' : 'pathogenic';
  }
  return { verdict: verdict(), isBiallelic };
}
