import { GENE_REGIONS } from '../analysis/coverage.js';
import { COLUMNS, type Column } from '../variants/columns.js';
import { CRITERIA } from './criteria.js';
import { COLUMN_ALIASES, parseFilter } from './parse.js';
import { printListName } from './print.js';
import { FilterError } from './scanner.js';
import { KEYWORDS, OPERATORS } from './tree.js';
import { choicesOf } from './vocabulary.js';

export const CLINVAR_TERMS = [
  'Pathogenic',
  'Likely_pathogenic',
  'Conflicting_classifications_of_pathogenicity',
  'Uncertain_significance',
  'Likely_benign',
  'Benign',
  'risk_factor',
  'drug_response',
] as const;

/** The consequences that people filter by. */
export const USUAL_CONSEQUENCES = [
  'stop_gained',
  'frameshift_variant',
  'splice_donor_variant',
  'splice_acceptor_variant',
  'start_lost',
  'stop_lost',
  'missense_variant',
  'inframe_deletion',
  'inframe_insertion',
  'splice_region_variant',
  'synonymous_variant',
  '5_prime_UTR_variant',
  '3_prime_UTR_variant',
  'intron_variant',
] as const;

const USUAL_VALUES: Record<string, readonly string[] | undefined> = {
  clinvar_CLNSIG: CLINVAR_TERMS,
  func: USUAL_CONSEQUENCES,
  filter: ['PASS'],
};

/** What the parser would expect next, were the text to go on. */
function expectationAfter(text: string): string {
  try {
    return parseFilter(text) ? 'core:filter.expectedJoin' : 'core:filter.expectedColumn';
  } catch (error) {
    return error instanceof FilterError && error.position > text.length ? error.problem : '';
  }
}

function valuesAfter(text: string): readonly string[] {
  const word =
    /(\w+)\s*(?:[=<>!~]+|(?:not\s+)?in\s*\([^()]*)\s*$/i.exec(text.slice(-2000))?.[1]?.toLowerCase() ?? '';
  const wanted = (COLUMN_ALIASES.get(word) ?? word).toLowerCase();
  const [key = '', column] =
    Object.entries<Column>(COLUMNS).find(([name]) => name.toLowerCase() === wanted) ?? [];
  return column?.type === 'flag' ? ['true', 'false'] : (USUAL_VALUES[key] ?? choicesOf(key));
}

function wordsAfter(text: string, listNames: string[]): readonly string[] {
  switch (expectationAfter(text).split('.')[1]) {
    case 'expectedColumn':
      return [
        ...Object.keys(COLUMNS),
        ...COLUMN_ALIASES.keys(),
        ...KEYWORDS.filter((word) => /^(not|has|is)$/.test(word)),
      ];
    case 'expectedOperator':
      return [...OPERATORS, 'in'];
    case 'expectedJoin':
    case 'expectedBracket':
      return ['and', 'or'];
    case 'expectedCriterion':
      return CRITERIA;
    case 'expectedExtent':
      return GENE_REGIONS;
    case 'expectedList':
      return /\bgene\s+(not\s+)?in\s*$/i.test(text.slice(-40)) ? listNames.map(printListName) : [];
    case 'expectedValue':
    case 'notOnScale':
      return valuesAfter(text);
    default:
      return [];
  }
}

/** The ways to finish the last word of a filter that is being typed. Each replaces the text from `start`. */
export function completeFilter(text: string, listNames: string[] = []): { start: number; words: string[] } {
  let start = text.length;
  while (start > 0 && /[\p{L}\p{N}_@]/u.test(text.charAt(start - 1))) start--;
  const plain = (word: string) => word.toLowerCase().replace('"', '');
  const typed = plain(text.slice(start));
  return {
    start,
    words: wordsAfter(text.slice(0, start), listNames).filter((word) => plain(word).startsWith(typed)),
  };
}
