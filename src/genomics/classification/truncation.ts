// What becomes of a protein that is cut short.
import type { Effect } from '../consequences/effect.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import { NULL_TERMS, type Neighbour } from './neighbours.js';
import { met, type Suggestion } from './suggestion.js';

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

export function withoutDecay(lostResidues: number, effect: Effect, pathogenicThere: number): Suggestion {
  const share = lostResidues / effect.placed.translation.protein.length;
  const params = { percent: Math.round(share * 100), variants: pathogenicThere };
  return met(
    'noDecay',
    params,
    share > LARGE_SHARE || pathogenicThere >= PROVING_VARIANTS ? 'strong' : 'moderate',
  );
}
