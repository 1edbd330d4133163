/** `~` is "contains", ignoring case. */
export const OPERATORS = ['<=', '>=', '!=', '=', '<', '>', '~'] as const;
export type Operator = (typeof OPERATORS)[number];

export type FilterValue = string | number | boolean;

/** A parsed filter. Columns are the registry's keys, and each value already has its column's type. */
export type Filter =
  | { kind: 'and' | 'or'; clauses: Filter[] }
  | { kind: 'not'; clause: Filter }
  | { kind: 'compare'; column: string; operator: Operator; value: FilterValue }
  | { kind: 'in'; column: string; values: FilterValue[] }
  /** The column has a value. */
  | { kind: 'has'; column: string };

export const FILTER_LIMITS = { characters: 100_000, depth: 32 } as const;

export const KEYWORDS = ['and', 'or', 'not', 'in', 'has'] as const;

/** Every column that a filter reads. */
export function columnsOf(filter: Filter): string[] {
  if ('clauses' in filter) return [...new Set(filter.clauses.flatMap(columnsOf))];
  return filter.kind === 'not' ? columnsOf(filter.clause) : [filter.column];
}
