// A variant that is known from another sample of the patient is one test and not millions, so far fewer molecules prove it.
import type { Allele } from '../../core/variants/variant.js';
import type { BedRegion } from '../formats/bed.js';
import type { Genome } from '../genome.js';
import type { IntervalIndex } from '../intervals.js';
import { isConsensusRead } from '../umi/evidence.js';
import { BlockReads } from './block-reads.js';
import { CONTEXT_BASES } from './block.js';
import { expectedErrors, sumOf } from './consensus-errors.js';
import { fractionGiving } from './detection.js';
import { isSnv, lengthChange, type Edit } from './edits.js';
import { HaplotypePool } from './haplotypes.js';
import { sliceOf } from './mitochondrion.js';
import { explainAsMixture } from './mixture.js';
import { librarySlippagePhred, measureNoise, type Noise } from './noise.js';
import type { Count } from './origin.js';
import type { Pileup } from './pileup.js';
import { WELL_MAPPED } from './placement.js';
import { SortedReads } from './reads.js';
import { EXTENSION_PHRED } from './realign.js';
import { repeatOf } from './repeats.js';
import { overlaps } from './sequence.js';
import { spell } from './spelling.js';
import { binomialAtMost, fromPhred } from './statistics.js';
import { countOf, supportFor } from './support.js';
import { groupIntoWindows, FLANK } from './windows.js';

export interface KnownCount extends Count {
  isDetected: boolean;
  /** The least fraction that would be detected 19 times in 20; null if none would. */
  limit: number | null;
}

/** One variant in a thousand that is absent is then said to be detected. */
const SIGNIFICANCE = 0.001;
/** One molecule may be another sample's, by a hopped index. */
const MIN_CARRIERS = 2;
/** A place may err this many times as often as its neighbours do. */
const PLACE_SPREAD = 3;
/** Of an indel outside a repeat, or a change of several bases. */
const OTHER_ERROR_RATE = 1e-5;
/** With more of one base than this, a neighbour holds a variant and says nothing of errors. */
const VARIANT_SHARE = 0.01;
const REFERENCE_MARGIN = 3 * CONTEXT_BASES;

/** How often the places around it that have the same base are read as this change, at any usable quality. */
function substitutionRate({ start, bases }: Edit, pileup: Pileup): number {
  const { reference } = pileup;
  const own = start - reference.start;
  const rank = 'ACGT'.indexOf(bases);
  // As if one more had been seen, so that a few clean reads do not make the rate zero.
  let errors = 1;
  let depth = 0;
  reference.codes.forEach((code, at) => {
    if (at === own || code !== reference.codes[own]) return;
    const reads = pileup.mismatches.get(4 * at + rank)?.reads ?? 0;
    const here = pileup.depth(reference.start + at);
    if (reads > MIN_CARRIERS && reads > VARIANT_SHARE * here) return;
    errors += reads;
    depth += here;
  });
  return errors / (depth + 1000);
}

/** What is left after a consensus is mostly damage, which a CpG has far more of than its neighbours. */
function consensusRate({ start, bases }: Edit, { reference }: Pileup, { consensus }: Noise): number | null {
  const rates = consensus?.ratesAt(reference, start, 'ACGT'.indexOf(bases));
  const depths = consensus?.pileups[0]!.depthsAt(start) ?? [];
  return rates && sumOf(depths) > 0 ? expectedErrors(depths, rates, 0) / sumOf(depths) : null;
}

function errorRate(edits: Edit[], pileup: Pileup, noise: Noise): number {
  const [edit] = edits;
  if (!edit || edits.length > 1) return OTHER_ERROR_RATE;
  if (isSnv(edit)) return consensusRate(edit, pileup, noise) ?? substitutionRate(edit, pileup);
  const repeat = repeatOf(edit, pileup.reference);
  if (!repeat) return OTHER_ERROR_RATE;
  const furtherUnits = Math.max(0, Math.abs(lengthChange(edit)) / repeat.unit - 1);
  const phred = librarySlippagePhred(noise, repeat.unit, repeat.length) + EXTENSION_PHRED * furtherUnits;
  return Math.max(OTHER_ERROR_RATE, fromPhred(phred));
}

export function judgeKnown(count: Count, errorRate: number): KnownCount {
  const rate = Math.min(0.5, PLACE_SPREAD * errorRate);
  let needed = Math.max(MIN_CARRIERS, Math.floor(rate * count.depth));
  while (needed <= count.depth && 1 - binomialAtMost(needed - 1, count.depth, rate) > SIGNIFICANCE) needed++;
  return {
    ...count,
    isDetected: count.carriers >= needed,
    limit: needed > count.depth ? null : fractionGiving(needed, count.depth, 5),
  };
}

/** Realigns the reads around an allele, as calling does. They must reach `CONTEXT_BASES` past it. */
export function countKnown(
  { chrom, pos, ref, alt }: Allele,
  around: SortedReads,
  genome: Genome,
  primers: IntervalIndex<BedRegion> | null,
): KnownCount {
  const reads = new SortedReads(around.all.filter(({ mappingQuality }) => mappingQuality >= WELL_MAPPED));
  const span = { start: pos - 1, end: pos - 1 + ref.length };
  const reference = sliceOf(genome, chrom, {
    start: span.start - REFERENCE_MARGIN,
    end: span.end + REFERENCE_MARGIN,
  });
  const near = reference.around(span, CONTEXT_BASES);
  const block = new BlockReads(reads, { chrom, ...near }, reference, primers);
  const noise = measureNoise([block.pileup], reads.all.slice(0, 1).some(isConsensusRead));
  const edits = spell(
    reference,
    { start: near.start, end: span.end },
    reference.text(near.start, span.start) + alt,
  );
  const neighbours = block.propose('mixture', noise, (other) =>
    overlaps(other, reference.around(span, 2 * FLANK)),
  );
  const window = groupIntoWindows([edits, ...neighbours], reference).find(({ proposals }) =>
    proposals.includes(edits),
  )!;
  const pool = new HaplotypePool(window, reference, reads, noise, 'mixture');
  const support = supportFor(edits, explainAsMixture(pool).haplotypes, pool);
  return judgeKnown(countOf(support), errorRate(edits, block.pileup, noise));
}
