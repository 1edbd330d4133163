// What becomes of a protein that is cut short.
import { overlapsRanges } from '../../core/variants/rule-set.js';
import type { Effect } from '../consequences/effect.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import { NULL_TERMS, type Neighbour, residueOf } from './neighbours.js';
import { numberedEffect } from './rule-sets/apply.js';
import { met, type Suggestion, notMet, type Evidence } from './suggestion.js';

/** A stop this near the last junction, or past it, escapes nonsense-mediated decay. */
const DECAY_MARGIN_BASES = 50;
const LARGE_SHARE = 0.1;
/** So many pathogenic null variants show that losing the gene, or its end, causes disease. */
export const PROVING_VARIANTS = 3;

export const isPathogenicNull = ({ isPathogenic, term }: Neighbour): boolean =>
  isPathogenic && NULL_TERMS.includes(term);

/** `offset` is in the spliced transcript. */
export const decaysAt = ({ exons }: PlacedTranscript, offset: number): boolean =>
  exons.length > 1 && offset < exons.at(-1)!.offset - DECAY_MARGIN_BASES;

/** `isCritical` says that a part which is known to matter is among what is lost. */
export function withoutDecay(
  lostResidues: number,
  effect: Effect,
  pathogenicThere: number,
  isCritical = false,
): Suggestion {
  const share = lostResidues / effect.placed.translation.protein.length;
  const params = { percent: Math.round(share * 100), variants: pathogenicThere };
  const isStrong = isCritical || share > LARGE_SHARE || pathogenicThere >= PROVING_VARIANTS;
  return met(isCritical ? 'criticalPart' : 'noDecay', params, isStrong ? 'strong' : 'moderate');
}

/** What turns a residue's number on the main effect's transcript into the rule set's. Undefined where that is not known. */
function numberingShift(evidence: Evidence): number | undefined {
  const [effect] = evidence.target.effects;
  const numbered = numberedEffect(evidence);
  if (!effect || !numbered) return undefined;
  if (numbered === effect) return 0;
  const own = residueOf(effect);
  const theirs = residueOf(numbered);
  return own === null || theirs === null ? undefined : theirs - own;
}

export function losesCriticalPart(evidence: Evidence, first: number, last: number): boolean {
  const shift = numberingShift(evidence);
  return shift !== undefined && overlapsRanges(evidence.rules?.PVS1?.critical, first + shift, last + shift);
}

/** The tree's branch for a protein that is changed from `residue` on, from a transcript that escapes decay. */
export function cutShort(
  evidence: Evidence,
  effect: Effect,
  residue: number,
  stopResidue = Infinity,
): Suggestion {
  const { very_strong_to = 0, very_strong_stop_to = 0 } = evidence.rules?.PVS1 ?? {};
  const shift = numberingShift(evidence) ?? Infinity;
  if (residue + shift <= very_strong_to || stopResidue + shift <= very_strong_stop_to)
    return met('rules.veryStrongTo', { residue: Math.max(very_strong_to, very_strong_stop_to) });
  const nulls =
    evidence.neighbours?.filter((each) => NULL_TERMS.includes(each.term) && each.residue !== null) ?? [];
  const beyond = nulls.filter((each) => each.isPathogenic && each.residue! > residue);
  const isCritical = losesCriticalPart(evidence, residue, Infinity);
  // The tree asks whether healthy people often lose this end. A benign truncation that takes as much shows that they do.
  const { frameStart, protein } = effect.placed.translation;
  const tolerated = nulls.find(
    (each) =>
      !each.isPathogenic &&
      each.residue! <= residue &&
      !decaysAt(effect.placed, frameStart + 3 * each.residue!),
  );
  if (tolerated && beyond.length === 0 && !isCritical)
    return notMet('toleratedEnd', { name: tolerated.protein ?? '' });
  return withoutDecay(protein.length - residue + 1, effect, beyond.length, isCritical);
}
