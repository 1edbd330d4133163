// Whether a sample has a known variant. It is absent only where the reads would have shown a carrier.
import type { AnswerGround } from '../../core/contract/cascade.js';
import type { Call } from '../../core/variants/variant.js';
import type { KnownCount } from '../calling/known.js';
import { binomialAtMost } from '../calling/statistics.js';
import { isPassing } from '../quality/call-stats.js';
import { type Support, genotypeFrom } from './genotype.js';
import { CARRIER_READS } from './models.js';

/** Capture and alignment favour the reference, so a carrier may have it on well under half of the molecules. */
const LEAST_CARRIER_SHARE = 0.35;
/** With no read of the allele this takes 17 molecules, and with one 23. */
const MISSED_CARRIER_CHANCE = 0.001;
/** These filters say only that there is little of it. */
const WEAK_FILTERS = /^((low_quality|low_fraction)(&|$))+$/;

export interface SmallVariantEvidence {
  call?: Pick<Call, 'filter' | 'ab'>;
  /** From realigning the sample's reads. */
  counted?: KnownCount;
  /** What the sample's VCFs say. Given for every imported sample, with no depth where they say nothing. */
  stated?: Support;
  /** The panel's depth under which a base is not assessed. */
  minDepth: number;
  /** A tumour, or the mitochondrion: any share of the molecules is a finding. */
  isMixture: boolean;
}

function rulesOutCarrier(carriers: number, depth: number, minDepth: number): boolean {
  return depth >= minDepth && binomialAtMost(carriers, depth, LEAST_CARRIER_SHARE) < MISSED_CARRIER_CHANCE;
}

function byReads(
  { carriers, depth, isDetected, limit }: KnownCount,
  evidence: SmallVariantEvidence,
): AnswerGround {
  if (depth === 0) return 'no_reads';
  if (isDetected) {
    const isCarrier = carriers >= Math.max(CARRIER_READS.count, CARRIER_READS.balance * depth);
    return isCarrier || evidence.isMixture ? 'uncalled' : 'trace';
  }
  // In a long repeat, slipped reads alone can be as many as a carrier's.
  const wouldBeSeen = limit !== null && limit < LEAST_CARRIER_SHARE;
  return wouldBeSeen && rulesOutCarrier(carriers, depth, evidence.minDepth) ? 'reads' : 'too_few_reads';
}

function byStatement(stated: Support, minDepth: number): AnswerGround {
  if (stated.depth === 0) return 'not_stated';
  if (stated.alt > 0 && genotypeFrom(stated) !== 'ref') return 'trace';
  return !stated.isDoubtful && rulesOutCarrier(stated.alt, stated.depth, minDepth)
    ? 'stated'
    : 'too_few_reads';
}

export function groundOfSmallVariant(evidence: SmallVariantEvidence): AnswerGround {
  const { call, counted, stated, minDepth, isMixture } = evidence;
  if (call && isPassing(call)) {
    if (stated?.isDoubtful) return 'doubtful_call';
    return !isMixture && (call.ab ?? 1) < CARRIER_READS.balance ? 'low_level' : 'called';
  }
  if (call) {
    const ground = counted && WEAK_FILTERS.test(call.filter ?? '') && byReads(counted, evidence);
    return ground === 'uncalled' || ground === 'trace' ? ground : 'doubtful_call';
  }
  if (counted) return byReads(counted, evidence);
  return stated ? byStatement(stated, minDepth) : 'reads_removed';
}
