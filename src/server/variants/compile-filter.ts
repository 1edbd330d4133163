// A filter has three outcomes. SQL's null is the third, "unknown": it passes through not, and, or as in Kleene's
// logic, and a row is dropped only when the whole is false.
import type { GeneRegion } from '../../core/analysis/coverage.js';
import { isRescue, type Criterion } from '../../core/filter/criteria.js';
import { meaningOf, type IsInstalled } from '../../core/filter/spell-out.js';
import type { Filter, FilterValue, Operator } from '../../core/filter/tree.js';
import type { Column } from '../../core/variants/columns.js';
import { canonicalContig } from '../../core/variants/variant.js';
import { quoteName, quoteText } from './duckdb.js';
import type { Parameters } from './engine.js';

type Leaf = Extract<Filter, { kind: 'compare' | 'in' | 'has' }>;

export interface CompileOptions {
  isInstalled?: IsInstalled;
  /** Criteria to take as false. */
  without?: readonly Criterion[];
}

/** The values of `local` in each extent. A canonical splice site lies in the intron, but nobody means to leave it out. */
const CODING = ['exon', 'splice_site'];
const TRANSCRIBED = [...CODING, 'utr5', 'utr3', 'noncoding_exon'];
const EXTENTS: Record<GeneRegion, string[]> = {
  CDS: CODING,
  mRNA: TRANSCRIBED,
  gene: [...TRANSCRIBED, 'intron'],
};

/** Text compares without case, and with `_` for a space, as ClinVar writes it. */
const foldText = (sql: string): string => `replace(lower(${sql}), ' ', '_')`;
const foldTerms = (sql: string): string =>
  `replace(replace(replace(${foldText(sql)}, ',_', '&'), '/', '&'), '|', '&')`;

/** A column's value as it compares and sorts: a step of a scale is its rank. */
export function rankOf(sql: string, { scale }: Column): string {
  return scale ? `list_position([${scale.map(quoteText).join(', ')}], ${sql})` : sql;
}

class Compiler {
  constructor(
    private readonly columns: Record<string, Column>,
    private readonly parameters: Parameters,
    private readonly options: CompileOptions,
  ) {}

  compile(filter: Filter): string {
    if ('clauses' in filter)
      return `(${filter.clauses.map((clause) => this.compile(clause)).join(` ${filter.kind} `)})`;
    if (filter.kind === 'not') return `(not ${this.compile(filter.clause)})`;
    if (filter.kind === 'is') return this.criterion(filter.criterion);
    if (filter.kind === 'list') throw new Error(`The gene list ${filter.name} was not resolved`);
    if (filter.kind === 'compare' && filter.operator === '!=')
      return `(not ${this.leaf({ ...filter, operator: '=' })})`;
    return this.leaf(filter);
  }

  private criterion(criterion: Criterion): string {
    const { isInstalled = () => true, without = [] } = this.options;
    if (without.includes(criterion)) return 'false';
    const sql = this.compile(meaningOf(criterion, isInstalled));
    return isRescue(criterion) ? `coalesce(${sql}, false)` : sql;
  }

  /** In any transcript of one of the genes. */
  private extent(genes: FilterValue[], within: GeneRegion): string {
    const effects = `from_json(transcripts, '[{"gene": "VARCHAR", "local": "VARCHAR"}]')`;
    const inside = `list_filter(${effects}, lambda effect: effect.local in (${EXTENTS[within].map(quoteText).join(', ')}))`;
    const wanted = this.parameters.add(JSON.stringify(genes.map((gene) => String(gene).toLowerCase())));
    return `list_has_any(list_transform(${inside}, lambda effect: lower(effect.gene)), from_json(${wanted}, '["VARCHAR"]'))`;
  }

  private leaf(leaf: Leaf): string {
    const key = this.columns[leaf.column]?.filteredBy ?? leaf.column;
    const column = this.columns[key];
    if (!column) throw new Error(`The filter was parsed with other columns: ${key}`);
    const name = quoteName(key);
    // A variant between genes has no `genes`, but its nearest one is in `gene`.
    const value = key === leaf.column ? name : `coalesce(${name}, ${quoteName(leaf.column)})`;
    return `(case when ${value} is not null then ${this.test(leaf, value, column)} else ${this.whenNull(leaf, column)} end)`;
  }

  private whenNull(leaf: Leaf, column: Column): string {
    if (!column.source) return column.optional || leaf.kind === 'has' ? 'false' : 'null';
    const isOrdering = leaf.kind === 'compare' && /[<>]/.test(leaf.operator);
    const whenAbsent = column.absentIsZero && isOrdering ? this.test(leaf, '0', column) : 'false';
    return `case when contains('&' || not_loaded || '&', '&${column.source}&') then null else ${whenAbsent} end`;
  }

  private test(leaf: Leaf, sql: string, column: Column): string {
    if (leaf.kind === 'has') return 'true';
    const isContig = leaf.column === 'chrom';
    const subject = isContig ? 'contig' : sql;
    const given = (value: FilterValue) => (isContig ? canonicalContig(String(value)) : value);
    if (leaf.kind === 'compare') return this.comparison(subject, column, leaf.operator, given(leaf.value));
    const isMember = this.membership(subject, column, leaf.values.map(given));
    return leaf.within
      ? `case when ${isMember} then ${this.extent(leaf.values, leaf.within)} else false end`
      : isMember;
  }

  private comparison(sql: string, column: Column, operator: Operator, value: FilterValue): string {
    const given = this.parameters.add(value);
    if (operator === '~') return `contains(${foldText(sql)}, ${foldText(given)})`;
    if (column.type === 'terms')
      return `contains('&' || ${foldTerms(sql)} || '&', '&' || ${foldTerms(given)} || '&')`;
    if (column.type === 'text' && !column.scale) return `${foldText(sql)} = ${foldText(given)}`;
    // A change whose impact could not be worked out may be of any severity.
    const known = column.scale?.includes('UNKNOWN') && operator !== '=' ? `nullif(${sql}, 'UNKNOWN')` : sql;
    return `${rankOf(known, column)} ${operator} ${rankOf(given, column)}`;
  }

  /** As a set, since a gene list can have thousands of names. */
  private membership(sql: string, column: Column, values: FilterValue[]): string {
    const isText = column.type === 'text' || column.type === 'terms';
    const list = `from_json(${this.parameters.add(JSON.stringify(values))}, '["${isText ? 'VARCHAR' : 'DOUBLE'}"]')`;
    if (!isText) return `list_contains(${list}, ${sql}::DOUBLE)`;
    const members = `(select ${foldText('member')} from unnest(${list}) given(member))`;
    const whole = `${foldText(sql)} in ${members}`;
    if (column.type === 'text') return whole;
    const terms = `string_split(${foldTerms(sql)}, '&')`;
    const anyTerm = `list_has_any(${terms}, (select list(folded) from ${members} all_members(folded)))`;
    // The slower test is left for the few rows that hold several terms.
    return `case when ${whole} then true when len(${terms}) = 1 then false else ${anyTerm} end`;
  }
}

/** The condition that keeps a row of the view `variants`. */
export function compileFilter(
  filter: Filter | null,
  columns: Record<string, Column>,
  parameters: Parameters,
  options: CompileOptions = {},
): string {
  return filter ? `(${new Compiler(columns, parameters, options).compile(filter)} is not false)` : 'true';
}
