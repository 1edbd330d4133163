import type { GeneRegion } from '../analysis/coverage.js';
import type { Criterion } from './criteria.js';

/** `~` is "contains", ignoring case. */
export const OPERATORS = ['<=', '>=', '!=', '=', '<', '>', '~'] as const;
export type Operator = (typeof OPERATORS)[number];

export type FilterValue = string | number | boolean;

/** A parsed filter. Columns are the registry's keys, and each value already has its column's type. */
export type Filter =
  | { kind: 'and' | 'or'; clauses: Filter[] }
  | { kind: 'not'; clause: Filter }
  | { kind: 'compare'; column: string; operator: Operator; value: FilterValue }
  /** `within` is only for `gene`. Without it, a gene's flanks count too. */
  | { kind: 'in'; column: string; values: FilterValue[]; within?: GeneRegion }
  /** The column has a value. */
  | { kind: 'has'; column: string }
  /** `gene in @name`. Without a version, the latest. */
  | { kind: 'list'; column: 'gene'; name: string; version?: number; within?: GeneRegion }
  | { kind: 'is'; criterion: Criterion };

export type Leaf = Exclude<Filter, { kind: 'and' | 'or' | 'not' }>;

export const FILTER_LIMITS = { characters: 100_000, depth: 32, clauses: 500 } as const;

export const KEYWORDS = ['and', 'or', 'not', 'in', 'has', 'is', 'within'] as const;

export function leavesOf(filter: Filter | null): Leaf[] {
  if (!filter) return [];
  if ('clauses' in filter) return filter.clauses.flatMap(leavesOf);
  return filter.kind === 'not' ? leavesOf(filter.clause) : [filter];
}

/** The same filter with other leaves. */
export function mapLeaves(filter: Filter, replace: (leaf: Leaf) => Filter): Filter {
  if ('clauses' in filter)
    return { ...filter, clauses: filter.clauses.map((each) => mapLeaves(each, replace)) };
  return filter.kind === 'not' ? { ...filter, clause: mapLeaves(filter.clause, replace) } : replace(filter);
}

/** The clauses that `and` joins at the top. */
export function topClauses(filter: Filter | null): Filter[] {
  if (!filter) return [];
  return filter.kind === 'and' ? filter.clauses.flatMap(topClauses) : [filter];
}

/** Every column that a filter names. What its criteria read is not among them: see `spellOut`. */
export function columnsOf(filter: Filter): string[] {
  return [...new Set(leavesOf(filter).flatMap((leaf) => (leaf.kind === 'is' ? [] : leaf.column)))];
}
