// Oncogenicity by the points of ClinGen/CGC/VICC 2022, and with it the tier of a tumour's variant.
import type { Message } from '../../core/i18n/translate.js';
import type { CbpCode } from '../../core/variants/criteria.js';
import {
  ONCOGENICITY_CODES,
  ONCOGENICITY_STRENGTHS,
  type Oncogenicity,
  type OncogenicityCode,
} from '../../core/variants/oncogenicity.js';
import { POINTS, type Verdict } from './acmg.js';
import { assessAmp, type AmpAssessment } from './amp.js';
import { suggestOncogenicity, type SomaticRow } from './oncogenicity-rules.js';
import type { Tumour } from './tumour-evidence.js';

type Decided = Partial<Record<OncogenicityCode, Verdict>>;

export interface OncogenicityAssessment {
  lines: { code: OncogenicityCode; suggested: Verdict & { evidence: Message }; points: number }[];
  points: number;
  oncogenicity: Oncogenicity;
  cautions: Message[];
}

/** Pairs that rest on the same evidence. Of two suggestions, the first stands. */
const EXCLUSIVE: [OncogenicityCode, OncogenicityCode][] = [
  ['OVS1', 'OS1'],
  ['OVS1', 'OM1'],
  ['OVS1', 'OM2'],
  ['OS3', 'OS1'],
  ['OS2', 'OS1'],
  ['OS1', 'OM3'],
  ['OS1', 'OP3'],
  ['OS3', 'OM3'],
  ['OS3', 'OP3'],
  ['OM1', 'OM3'],
  ['OM4', 'OM3'],
  ['OP1', 'SBP1'],
  ['SBVS1', 'SBS1'],
];

/** The most that a hotspot would add, had their source been loaded. */
const UNKNOWN_HOTSPOT_POINTS = POINTS.strong;

function classOf(points: number): Oncogenicity {
  if (points >= 10) return 'oncogenic';
  if (points >= 6) return 'likely_oncogenic';
  if (points >= 0) return 'uncertain';
  return points >= -6 ? 'likely_benign' : 'benign';
}

/** A reviewer's verdict on a criterion stands in place of the suggestion. */
export function assessOncogenicity(
  row: SomaticRow,
  tumour: Tumour,
  decided: Decided = {},
): OncogenicityAssessment {
  const suggestions = suggestOncogenicity(row, tumour);
  const isMet = (code: OncogenicityCode) => (decided[code] ?? suggestions[code]).state === 'met';
  const cautions: Message[] = [];
  for (const [first, second] of EXCLUSIVE) {
    if (!isMet(first) || !isMet(second)) continue;
    const [kept, dropped] = decided[second] ? [second, first] : [first, second];
    if (decided[dropped]) cautions.push({ key: 'acmg:caution.bothMet', params: { first, second } });
    else
      suggestions[dropped] = {
        state: 'not_met',
        evidence: { key: 'knowledge:evidence.givesWay', params: { code: kept } },
      };
  }
  const lines = ONCOGENICITY_CODES.map((code) => {
    const { strength = ONCOGENICITY_STRENGTHS[code], ...rest } = suggestions[code];
    const points = isMet(code) ? POINTS[decided[code]?.strength ?? strength] : 0;
    return { code, suggested: { ...rest, strength }, points: code.startsWith('SB') ? 0 - points : points };
  });
  const points = lines.reduce((sum, line) => sum + line.points, 0);

  // A missing source never makes a variant benign.
  const mayBeHotspot = (decided.OS3 ?? suggestions.OS3).state === 'not_assessed';
  const isHeld = points < 0 && mayBeHotspot && points + UNKNOWN_HOTSPOT_POINTS > 0;
  if (isHeld) cautions.push({ key: 'knowledge:caution.held' });
  return { lines, points, oncogenicity: isHeld ? 'uncertain' : classOf(points), cautions };
}

export interface SomaticAssessment {
  amp: AmpAssessment;
  /** Null for a large event, which the criteria were not made for. */
  oncogenicity: OncogenicityAssessment | null;
  isDriver: boolean;
}

export function assessSomatic(
  row: SomaticRow,
  tumour: Tumour,
  decided: { amp?: Partial<Record<CbpCode, number>>; oncogenicity?: Decided } = {},
): SomaticAssessment {
  const oncogenicity = hasOncogenicity(row) ? assessOncogenicity(row, tumour, decided.oncogenicity) : null;
  const isDriver = oncogenicity?.oncogenicity.endsWith('oncogenic') ?? false;
  return { amp: assessAmp(row, tumour, decided.amp, isDriver), oncogenicity, isDriver };
}

export const hasOncogenicity = ({ alt }: { alt: string | null }): boolean => /^[A-Z]+$/i.test(alt ?? '');
