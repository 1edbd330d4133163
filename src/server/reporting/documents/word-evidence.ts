// The evidence for a finding's class, criterion by criterion.
import type { MutationType } from '../../../core/analysis/kinds.js';
import { translator, type Language, translate } from '../../../core/i18n/translate.js';
import { CNV_CODES, directionOf, printPoints } from '../../../core/variants/cnv-criteria.js';
import { ACMG_CODES } from '../../../core/variants/criteria.js';
import { criterionName } from '../../../genomics/classification/acmg.js';
import type { Grounds } from '../../review/classification/tables.js';
import { schemeOf, type CalledFinding } from '../drafts/finding.js';

export interface EvidenceLine {
  /** `PM2_Supporting`, or `2A (+1.00)`. */
  criterion: string;
  meaning: string;
  /** What was seen in this case. */
  grounds: string;
}

const groundsOf = ({ comment, is_printed, evidence }: Grounds & { comment: string }, language: Language) =>
  [evidence && translate(language, evidence), is_printed && comment].filter(Boolean).join(' ');

/** Only what a person has accepted. */
export function evidenceOf(finding: CalledFinding, type: MutationType, language: Language): EvidenceLine[] {
  const t = translator(language);
  const { decided, row } = finding;
  const scheme = schemeOf(finding, type);
  if (!decided || (scheme !== 'acmg' && scheme !== 'cnv')) return [];
  const ofEvent = CNV_CODES.flatMap((code) => {
    const verdict = decided.cnv?.[code];
    if (!verdict?.score) return [];
    const meaning = t(`acmg:cnv.${code.startsWith('2') ? directionOf(row.alt ?? '') : 'title'}.${code}`);
    return {
      criterion: `${code} (${printPoints(verdict.score)})`,
      meaning,
      grounds: groundsOf(verdict, language),
    };
  });
  const ofSequence = ACMG_CODES.flatMap((code) => {
    const verdict = decided.acmg[code];
    if (verdict?.state !== 'met') return [];
    return {
      criterion: criterionName(code, verdict.strength),
      meaning: t(`acmg:title.${code}`),
      grounds: groundsOf(verdict, language),
    };
  });
  return [...ofEvent, ...ofSequence];
}
