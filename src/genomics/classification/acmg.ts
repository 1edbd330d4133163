// Criteria into a class, by the points of Tavtigian et al. 2020.
import type { Message } from '../../core/i18n/translate.js';
import type { PathogenClass } from '../../core/variants/classes.js';
import {
  ACMG_CODES,
  type AcmgCode,
  type CriterionState,
  type Strength,
} from '../../core/variants/criteria.js';
import { suggestCriteria } from './acmg-rules.js';
import { notAssessed, type Evidence } from './suggestion.js';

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

const POINTS: Record<Strength, number> = { supporting: 1, moderate: 2, strong: 4, very_strong: 8 };
const STRENGTH_OF_LETTER: Record<string, Strength> = {
  V: 'very_strong',
  A: 'very_strong',
  S: 'strong',
  M: 'moderate',
  P: 'supporting',
};

/** Those that a source which is not loaded could have met. */
const FROM_SOURCES: AcmgCode[] = ['PVS1', 'PS1', 'PM1', 'PM2', 'PM5', 'PP2', 'PP3'];

/** ClinGen has lowered PM2 to supporting. */
export const usualStrength = (code: AcmgCode): Strength =>
  code === 'PM2' ? 'supporting' : STRENGTH_OF_LETTER[code[1]!]!;

function classOf(points: number): PathogenClass {
  if (points >= 10) return 'CLASS5_PATHOGENIC';
  if (points >= 6) return 'CLASS4_LIKELYPATHOGINIC';
  if (points >= 0) return 'CLASS3_VUS';
  return points >= -6 ? 'CLASS2_LIKELYBENING' : 'CLASS1_BENIGN';
}

/** A reviewer's verdict on a criterion stands in place of the suggestion. */
export function assessAcmg(
  evidence: Evidence,
  decided: Partial<Record<AcmgCode, Verdict>> = {},
): AcmgAssessment {
  const suggestions = suggestCriteria(evidence);
  const lines = ACMG_CODES.map((code) => {
    const { strength = usualStrength(code), ...rest } = suggestions[code] ?? notAssessed('needsPerson');
    const verdict = decided[code] ?? { strength, state: rest.state };
    const points = verdict.state === 'met' ? POINTS[verdict.strength] * (code.startsWith('B') ? -1 : 1) : 0;
    return { code, suggested: { ...rest, strength }, points, state: verdict.state };
  });
  const points = lines.reduce((sum, line) => sum + line.points, 0);
  const stateOf = (code: AcmgCode) => lines.find((line) => line.code === code)?.state;
  if (stateOf('BA1') === 'met') return { lines, points, pathogenClass: 'CLASS1_BENIGN', cautions: [] };

  // Missing evidence never makes a variant benign: the sum must stay so even if all that is missing counted against it.
  const missing = FROM_SOURCES.filter((code) => stateOf(code) === 'not_assessed');
  const ceiling = missing.reduce((sum, code) => sum + POINTS[usualStrength(code)], points);
  const held = classOf(points < 0 ? Math.min(ceiling, 0) : points);
  const cautions: Message[] =
    held === classOf(points) ? [] : [{ key: 'acmg:caution.held', params: { codes: missing.join(', ') } }];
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
