// The codes of a variant's columns, in words. A code that has no text of ours, such as a newer one, stays as it is written.
import { hasText, translate, type Language, type MessageKey } from '../i18n/translate.js';

/** Column → what its texts' keys begin with. */
const TEXTS: Record<string, MessageKey | undefined> = {
  func: 'terms:consequence',
  combined_func: 'terms:consequence',
  impact: 'terms:impact',
  worst_impact: 'terms:impact',
  local: 'terms:local',
  filter: 'terms:filter',
  flags: 'terms:flag',
  warnings: 'annotation:warning',
  ai_review: 'mutations:review',
  inheritance: 'terms:inheritance',
  oncogenicity: 'acmg:oncogenicity.class',
  sift_pred: 'terms:sift',
  polyphen_pred: 'terms:polyphen',
  clinvar_CLNREVSTAT: 'terms:clinvarReview',
};

function textOf(group: MessageKey, code: string, language: Language): string | undefined {
  const key = `${group}.${code.toLowerCase().replace(/\W+/g, '_')}` as const;
  return hasText(language, key) ? translate(language, { key }) : undefined;
}

export function clinvarWords(terms: string, language: Language): string {
  const inWords = (term: string) => textOf('terms:clinvar', term, language) ?? term.replaceAll('_', ' ');
  return terms
    .split(/[&|]/)
    .map((each) => each.replace(/[^/(]+(?=\/|\(|$)/g, inWords))
    .join(', ');
}

/** Undefined for a column that holds no codes. */
export function termWords(column: string, value: string, language: Language): string | undefined {
  if (/^(panel_class|clinvar_(CLNSIG|CLNSIGCONF|ONC|SCI|overlapping))$/.test(column))
    return clinvarWords(value, language);
  const group = Object.hasOwn(TEXTS, column) ? TEXTS[column] : undefined;
  if (!group) return undefined;
  // A caller's own filters and flags are names, which a person may type or look up.
  const asWritten = (code: string) =>
    column === 'filter' || column === 'flags' ? code : code.replaceAll('_variant', '').replaceAll('_', ' ');
  return value
    .split('&')
    .map((code) => textOf(group, code, language) ?? asWritten(code))
    .join(column === 'warnings' ? ' ' : ', ');
}
