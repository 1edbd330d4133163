// PP3, BP4 and BP7. Splicing follows Walker et al. 2023.
import { STRENGTHS, type Strength } from '../../core/variants/criteria.js';
import { overlapsRanges, type RuleSet } from '../../core/variants/rule-set.js';
import { residueOf } from './neighbours.js';
import { numberedEffect } from './rule-sets/apply.js';
import {
  each,
  met,
  notAssessed,
  notMet,
  type Evidence,
  type Suggestion,
  type Suggestions,
} from './suggestion.js';

/** Pejaver et al. 2022. */
const REVEL: NonNullable<RuleSet['revel']> = {
  PP3: { supporting: 0.644, moderate: 0.773, strong: 0.932 },
  BP4: { supporting: 0.29, moderate: 0.183, strong: 0.016, very_strong: 0.003 },
};
/** Well inside the model's own classes, which part at 0.34 and 0.564. It is never more than supporting here. */
const ALPHAMISSENSE = { damaging: 0.8, harmless: 0.15 };
export const SPLICEAI = { PP3: 0.2, BP4: 0.1 };
/** An intron's bases from these on are outside the splice sites' motifs. */
const DEEP = { pastDonor: 7, beforeAcceptor: 21 };

function byScores({ target: { row }, rules }: Evidence): Suggestions {
  const { revel, alphamissense } = row;
  if (revel !== null) {
    const { PP3, BP4 } = rules?.revel ?? REVEL;
    const score = { predictor: 'REVEL', score: revel };
    const at = (strength: Strength | undefined) =>
      strength ? met('score', score, strength) : notMet('score', score);
    return {
      PP3: at(STRENGTHS.findLast((strength) => revel >= (PP3[strength] ?? Infinity))),
      BP4: at(STRENGTHS.findLast((strength) => revel <= (BP4[strength] ?? -Infinity))),
    };
  }
  if (alphamissense === null) return each(['PP3', 'BP4'], notAssessed('noMissenseScore'));
  const score = { predictor: 'AlphaMissense', score: alphamissense };
  return {
    PP3: (alphamissense >= ALPHAMISSENSE.damaging ? met : notMet)('score', score),
    BP4: (alphamissense <= ALPHAMISSENSE.harmless ? met : notMet)('score', score),
  };
}

/** Whether the set names domains, and the variant is known to change a residue outside them. */
export function isOutsideDomains(evidence: Evidence): boolean {
  const domains = evidence.rules?.domains;
  const effect = domains === undefined ? undefined : numberedEffect(evidence);
  const first = effect && residueOf(effect);
  const last = /_[A-Za-z]{3}(\d+)/.exec(effect?.columns.protein ?? '')?.[1];
  return typeof first === 'number' && !overlapsRanges(domains, first, Number(last ?? first));
}

export function byMissensePredictors(evidence: Evidence): Suggestions {
  if (isOutsideDomains(evidence)) return each(['PP3', 'BP4'], notMet('rules.outsideDomains'));
  const unused = evidence.rules?.not_for_missense?.filter((code) => code === 'PP3' || code === 'BP4') ?? [];
  return { ...byScores(evidence), ...each(unused, notMet('rules.notForMissense')) };
}

function isDeepIntronic({ target: { row } }: Evidence): boolean {
  const offsets = [...(row.cdna ?? '').matchAll(/\d([-+])(\d+)/g)];
  return (
    row.func === 'intron_variant' &&
    offsets.every(([, sign, bases]) => Number(bases) >= (sign === '+' ? DEEP.pastDonor : DEEP.beforeAcceptor))
  );
}

export function byPredictors(evidence: Evidence): Suggestions {
  const { row, effects, contig } = evidence.target;
  const { spliceai, impact, func } = row;
  const isSilent = func === 'synonymous_variant' || isDeepIntronic(evidence);
  let BP7: Suggestion = isSilent ? notAssessed('noSpliceScore') : notMet('notSilent');
  if (isSilent && contig === 'MT') BP7 = met('silentUnspliced');
  if (impact === 'HIGH') return { ...each(['PP3', 'BP4'], notMet('countedAs', { code: 'PVS1' })), BP7 };
  const predicted = effects[0]?.term === 'missense_variant' ? byMissensePredictors(evidence) : undefined;
  if (spliceai === null) return { ...(predicted ?? each(['PP3', 'BP4'], notAssessed('noSpliceScore'))), BP7 };

  const limits = evidence.rules?.spliceai ?? SPLICEAI;
  const score = { predictor: 'SpliceAI', score: spliceai };
  const isDamaging = spliceai >= limits.PP3;
  const isHarmless = spliceai <= limits.BP4 && !isDamaging;
  const bySplicing = (isMet: boolean) => (isMet ? met : notMet)('score', score);
  return {
    PP3:
      predicted?.PP3 && (predicted.PP3.state === 'met' || !isDamaging)
        ? predicted.PP3
        : bySplicing(isDamaging),
    BP4:
      predicted?.BP4 && isHarmless
        ? predicted.BP4
        : bySplicing(isHarmless && (impact === 'LOW' || impact === 'MODIFIER')),
    BP7: isSilent ? bySplicing(isHarmless) : BP7,
  };
}
