// The evidence for a finding's class, criterion by criterion.
import type { MutationType } from '../../../core/analysis/kinds.js';
import { translator, type Language, translate } from '../../../core/i18n/translate.js';
import { CNV_CODES, directionOf, printPoints, isCnvCode } from '../../../core/variants/cnv-criteria.js';
import { ACMG_CODES } from '../../../core/variants/criteria.js';
import { criterionName } from '../../../genomics/classification/acmg.js';
import { acceptedCriteria } from '../../review/classification/decisions.js';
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

/** Only what a person has accepted, in this case or with the class. */
export function evidenceOf(finding: CalledFinding, type: MutationType, language: Language): EvidenceLine[] {
  const t = translator(language);
  const { decided, row } = finding;
  const scheme = schemeOf(finding, type);
  if (scheme !== 'acmg' && scheme !== 'cnv') return [];
  const meaningOf = (code: string) =>
    isCnvCode(code)
      ? t(`acmg:cnv.${code.startsWith('2') ? directionOf(row.alt ?? '') : 'title'}.${code}`)
      : t(`acmg:title.${code}`);
  if (!decided || !acceptedCriteria(decided))
    return finding.criteria.split(', ').flatMap((criterion) => {
      const code = [...CNV_CODES, ...ACMG_CODES].find((each) => each === criterion.split(/[_ ]/)[0]);
      return code ? { criterion, meaning: meaningOf(code), grounds: t('report:earlierCriterion') } : [];
    });
  const ofEvent = CNV_CODES.flatMap((code) => {
    const verdict = decided.cnv?.[code];
    if (!verdict?.score) return [];
    return {
      criterion: `${code} (${printPoints(verdict.score)})`,
      meaning: meaningOf(code),
      grounds: groundsOf(verdict, language),
    };
  });
  const ofSequence = ACMG_CODES.flatMap((code) => {
    const verdict = decided.acmg[code];
    if (verdict?.state !== 'met') return [];
    return {
      criterion: criterionName(code, verdict.strength),
      meaning: meaningOf(code),
      grounds: groundsOf(verdict, language),
    };
  });
  return [...ofEvent, ...ofSequence];
}
