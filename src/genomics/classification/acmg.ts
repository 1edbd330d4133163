// Criteria into a class, by the points of Tavtigian et al. 2020.
import { isEstablished } from '../../core/contract/gene-diseases.js';
import type { Message } from '../../core/i18n/translate.js';
import type { PathogenClass } from '../../core/variants/classes.js';
import {
  ACMG_CODES,
  type AcmgCode,
  type CriterionState,
  type Strength,
} from '../../core/variants/criteria.js';
import { suggestCriteria } from './acmg-rules.js';
import { ruleSetFor } from './rule-sets/choose.js';
import {
  notAssessed,
  notMet,
  type Evidence,
  STRENGTH_OF_LETTER,
  usualStrength,
  type Suggestions,
} from './suggestion.js';

export interface Verdict {
  state: CriterionState;
  strength: Strength;
}

export interface AcmgAssessment {
  lines: { code: AcmgCode; suggested: Verdict & { evidence: Message }; points: number }[];
  points: number;
  pathogenClass: PathogenClass;
  cautions: Message[];
}

export const POINTS: Record<Strength, number> = { supporting: 1, moderate: 2, strong: 4, very_strong: 8 };

/** Those that a source which is not loaded could have met. */
const FROM_SOURCES: AcmgCode[] = ['PVS1', 'PS1', 'PM1', 'PM2', 'PM5', 'PP2', 'PP3'];

/** Pairs that rest on the same evidence, or deny each other. */
const EXCLUSIVE: [AcmgCode, AcmgCode][] = [
  ['PS2', 'PM6'],
  ['PVS1', 'PP3'],
  ['PVS1', 'PM4'],
  ['PVS1', 'BP4'],
  ['PS1', 'PM5'],
  ['PP3', 'BP4'],
  ['PP3', 'BP7'],
  ['PM4', 'BP3'],
  ['PP2', 'BP1'],
  ['BA1', 'BS1'],
  ['PM2', 'BA1'],
  ['PM2', 'BS1'],
];
/** Predictors already weigh where a residue lies, so PM1 and PP3 are at most strong together (Pejaver et al. 2022). */
const MOST_FOR_PM1_WITH_PP3 = POINTS.strong;

type Decided = Partial<Record<AcmgCode, Verdict>>;

/** A suggestion gives way where a reviewer has met the other of its pair. */
function givingWay(suggestions: Suggestions, decided: Decided): Suggestions {
  const left = { ...suggestions };
  for (const [first, second] of EXCLUSIVE) {
    if (decided[first]?.state === 'met' && left[second]?.state === 'met')
      left[second] = notMet('givesWay', { code: first });
    if (decided[second]?.state === 'met' && left[first]?.state === 'met')
      left[first] = notMet('givesWay', { code: second });
  }
  return left;
}

/** Takes the excess off PM1's line, and says whether there was any. */
function capHotspot(lines: AcmgAssessment['lines']): boolean {
  const hotspot = lines.find(({ code }) => code === 'PM1');
  const predicted = lines.find(({ code }) => code === 'PP3');
  if (!hotspot?.points || !predicted?.points) return false;
  if (hotspot.points + predicted.points <= MOST_FOR_PM1_WITH_PP3) return false;
  predicted.points = Math.min(predicted.points, MOST_FOR_PM1_WITH_PP3);
  hotspot.points = MOST_FOR_PM1_WITH_PP3 - predicted.points;
  return true;
}

function classOf(points: number): PathogenClass {
  if (points >= 10) return 'CLASS5_PATHOGENIC';
  if (points >= 6) return 'CLASS4_LIKELYPATHOGINIC';
  if (points >= 0) return 'CLASS3_VUS';
  return points >= -6 ? 'CLASS2_LIKELYBENING' : 'CLASS1_BENIGN';
}

/** A reviewer's verdict on a criterion stands in place of the suggestion. */
export function assessAcmg(given: Evidence, decided: Decided = {}): AcmgAssessment {
  const evidence = { ...given, rules: given.rules ?? ruleSetFor(given.target) };
  const suggestions = givingWay(suggestCriteria(evidence), decided);
  const lines = ACMG_CODES.map((code) => {
    const { strength = usualStrength(code), ...rest } = suggestions[code] ?? notAssessed('needsPerson');
    const verdict = decided[code] ?? { strength, state: rest.state };
    const points = verdict.state === 'met' ? POINTS[verdict.strength] * (code.startsWith('B') ? -1 : 1) : 0;
    return { code, suggested: { ...rest, strength }, points, state: verdict.state };
  });
  const cautions: Message[] = capHotspot(lines) ? [{ key: 'acmg:caution.capped' }] : [];
  const points = lines.reduce((sum, line) => sum + line.points, 0);
  const stateOf = (code: AcmgCode) => lines.find((line) => line.code === code)?.state;
  for (const [first, second] of EXCLUSIVE)
    if (stateOf(first) === 'met' && stateOf(second) === 'met')
      cautions.push({ key: 'acmg:caution.bothMet', params: { first, second } });
  for (const code of evidence.rules?.not_applicable ?? [])
    if (stateOf(code) === 'met') cautions.push({ key: 'acmg:caution.notApplicable', params: { code } });
  if (evidence.diseases?.length && !evidence.diseases.some(isEstablished))
    cautions.push({ key: 'acmg:caution.weakGene' });
  if (stateOf('BA1') === 'met') return { lines, points, pathogenClass: 'CLASS1_BENIGN', cautions };

  const benignPoints = lines.reduce((sum, line) => sum - Math.min(line.points, 0), 0);
  if (points < 0 && benignPoints < (evidence.rules?.least_benign_points ?? 1))
    return {
      lines,
      points,
      pathogenClass: 'CLASS3_VUS',
      cautions: [...cautions, { key: 'acmg:caution.oneBenign' }],
    };

  // Missing evidence never makes a variant benign: the sum must stay so even if all that is missing counted against it.
  const missing = FROM_SOURCES.filter((code) => stateOf(code) === 'not_assessed');
  const ceiling = missing.reduce((sum, code) => sum + POINTS[usualStrength(code)], points);
  const held = classOf(points < 0 ? Math.min(ceiling, 0) : points);
  if (held !== classOf(points))
    cautions.push({ key: 'acmg:caution.held', params: { codes: missing.join(', ') } });
  return { lines, points, pathogenClass: held, cautions };
}

/** As laboratories write it: `PM2`, or `PVS1_Strong` at another strength than the usual. */
export function criterionName(code: AcmgCode, strength: Strength): string {
  const suffix = {
    supporting: 'Supporting',
    moderate: 'Moderate',
    strong: 'Strong',
    very_strong: 'VeryStrong',
  }[strength];
  return strength === STRENGTH_OF_LETTER[code[1]!] ? code : `${code}_${suffix}`;
}
