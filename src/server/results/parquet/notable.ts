// Most of a genome's variants are common and touch no exon. A large result has a second, small file without them,
// which a query reads only when its filter provably drops every one that was set aside.
import { isRescue, SPLICING_SCORE, type ResultContents } from '../../../core/filter/criteria.js';
import { meaningOf } from '../../../core/filter/spell-out.js';
import type { Filter, Leaf } from '../../../core/filter/tree.js';
import { COLUMNS, IMPACTS, type Column } from '../../../core/variants/columns.js';
import { TERM_IMPACTS } from '../../../genomics/consequences/terms.js';
import { quoteName, quoteText } from './duckdb.js';
import { EXCEPTED_CHANGES, STAND_INS } from './stand-ins.js';

export const NOTABLE_FILE = 'variants.notable.parquet';
/** Under this many variants, reading them all is quick enough. */
export const NOTABLE_FROM_VARIANTS = 300_000;

const COMMON = 0.01;
const EMPTY_COLUMNS = [
  'clinvar_CLNSIGCONF',
  'clinvar_ONC',
  'clinvar_SCI',
  'hgmd_effect',
  'civic_level',
  'panel_class',
];
const FILTERING_FREQUENCY = `coalesce(gnomad_g_faf, ${STAND_INS.gnomad_g_faf?.join(', ')})`;
const HARMLESS = ['Benign', 'Likely_benign', 'Benign/Likely_benign'];

/**
 * In SQL, and never null. Files that were written by it stay, so a proof may lean on a part of it only where the result
 * stores the column that came with that part: `small_rna` for itself and SpliceAI, `gnomad_g_faf` for itself.
 */
export const IS_SET_ASIDE = `coalesce(
  worst_impact = 'MODIFIER' and impact = 'MODIFIER'
  and (gnomad_g_max >= ${COMMON} and ${FILTERING_FREQUENCY} >= ${COMMON} or contains(not_loaded, 'gnomad_genomes'))
  and not regexp_matches(alt, '[^ACGTN]') and small_rna is null and coalesce(spliceai, 0) < ${SPLICING_SCORE}
  and ("clinvar_CLNSIG" is null or "clinvar_CLNSIG" in (${HARMLESS.map(quoteText).join(', ')}))
  and ${EMPTY_COLUMNS.map((key) => `${quoteName(key)} is null`).join(' and ')}
  and (cdna is null or cdna not in (${EXCEPTED_CHANGES})), false)`;

export interface ResultFacts extends ResultContents {
  /** The sources that were not loaded for some of its variants. */
  notLoaded: string[];
}

/** Whether the leaf is false for every row that was set aside and that people have said nothing of. */
function failsAll(leaf: Exclude<Leaf, { kind: 'is' }>, { notLoaded, isStored }: ResultFacts): boolean {
  const { column: key } = leaf;
  const column = (COLUMNS as Record<string, Column | undefined>)[key];
  const operator = leaf.kind === 'compare' ? leaf.operator : leaf.kind;
  const values = leaf.kind === 'compare' ? [leaf.value] : leaf.kind === 'in' ? leaf.values : [];
  const isOneOf = operator === '=' || operator === 'in';
  const isLoaded = !notLoaded.includes(column?.source ?? '');
  if (operator === '!=' || !isStored(key)) return false;
  if (column?.origin === 'decision') return column.optional === true || (!values.includes(false) && isOneOf);
  if (EMPTY_COLUMNS.includes(key)) return isLoaded;

  const [value] = values;
  switch (key) {
    case 'impact':
    case 'worst_impact': {
      const above = (each: unknown) =>
        IMPACTS.findIndex((impact) => impact === each) - IMPACTS.indexOf('MODIFIER');
      return operator === '>'
        ? above(value) >= 0
        : (isOneOf || operator === '>=') && values.every((each) => above(each) > 0);
    }
    case 'func':
      return (
        isOneOf &&
        values.every((term) =>
          /^(LOW|MODERATE|HIGH)$/.test((TERM_IMPACTS as Record<string, string>)[String(term)] ?? ''),
        )
      );
    case 'biomarker':
    case 'repeat_verdict':
      return true;
    case 'small_rna':
      // A row that was set aside has an impact, so its genes were loaded.
      return true;
    case 'gnomad_g_max':
    case 'gnomad_g_faf':
      return (
        isLoaded && (operator === '<' ? Number(value) <= COMMON : operator === '<=' && Number(value) < COMMON)
      );
    case 'clinvar_CLNSIG':
      return isLoaded && isOneOf && !values.some((term) => /benign/i.test(String(term)));
    default:
      return false;
  }
}

/** True only if the filter is false for every such row. Where it cannot tell, the whole file is read. */
export function dropsSetAside(filter: Filter, facts: ResultFacts): boolean {
  switch (filter.kind) {
    case 'and':
      return filter.clauses.some((clause) => dropsSetAside(clause, facts));
    case 'or':
      return filter.clauses.every((clause) => dropsSetAside(clause, facts));
    case 'not':
      return false;
    case 'is':
      if (filter.criterion === 'predicted_splicing') return facts.isStored('small_rna');
      return isRescue(filter.criterion) || dropsSetAside(meaningOf(filter.criterion, facts), facts);
    default:
      return failsAll(filter, facts);
  }
}
