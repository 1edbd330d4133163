// An expert panel's classification, as the worksheet shows it.
import type { PanelVerdict } from '../../../core/contract/classification.js';
import type { AcmgCode } from '../../../core/variants/criteria.js';
import { criterionName } from '../../../genomics/classification/acmg.js';
import { STRENGTH_OF_LETTER } from '../../../genomics/classification/suggestion.js';
import type { PanelRecord } from '../../../genomics/sources/tables/evidence-repository.js';

const CODES = /\b(PVS|P[SMP]|B[ASP])\d/g;
const LONGEST_REASON = 500;
/** A full stop ends a sentence before a capital, unless it is that of `p.Arg175His` or `et al. Nature`. */
const SENTENCE_END = /(?<=(?<!\b(?:[cgmnpr]|al))\.) +(?=[A-Z])|; +(?=(?:PVS|P[SMP]|B[ASP])\d\w*:)/;

/** The summary's sentence on one criterion, and not the closing list of all of them. */
function reasonFor(code: AcmgCode, summary: string): string {
  const isOnCode = (sentence: string) => {
    const named = new Set(sentence.match(CODES));
    return (
      named.has(code) &&
      named.size <= 2 &&
      sentence.length <= LONGEST_REASON &&
      !/in summary|criteria applied|not (be )?(met|appl)/i.test(sentence)
    );
  };
  return summary.split(SENTENCE_END).find(isOnCode) ?? '';
}

export function panelVerdictOf({
  met,
  notMet,
  pathogenClass,
  names: _names,
  ...record
}: PanelRecord): PanelVerdict {
  const criteria = met.map(({ code, strength = STRENGTH_OF_LETTER[code[1]!]! }) => ({
    code,
    strength,
    name: criterionName(code, strength),
    reason: reasonFor(code, record.summary),
  }));
  const not_met = notMet.filter((code) => !met.some((each) => each.code === code));
  return { ...record, pathogen_class: pathogenClass, criteria, not_met };
}
