import type { PathogenClass } from '../variants/classes.js';
import { KEYWORDS, type Filter, type FilterValue } from './tree.js';
import { CLASS_WORDS } from './vocabulary.js';

function printValue(column: string, value: FilterValue): string {
  if (column === 'xMD' && String(value) in CLASS_WORDS) return CLASS_WORDS[value as PathogenClass];
  if (typeof value !== 'string') return String(value);
  const isPlain = /^[\w.]+$/.test(value) && !KEYWORDS.some((keyword) => keyword === value.toLowerCase());
  return isPlain ? value : `"${value.replaceAll('"', '""')}"`;
}

export function printListName(name: string): string {
  return `@${/^[\p{L}\p{N}_.-]+$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`}`;
}

const printExtent = ({ within }: { within?: string }) => (within ? ` within ${within}` : '');

function printOperand(filter: Filter): string {
  return 'clauses' in filter ? `(${printFilter(filter)})` : printFilter(filter);
}

/** The text that parses back to the same tree. */
export function printFilter(filter: Filter): string {
  switch (filter.kind) {
    case 'and':
    case 'or':
      return filter.clauses.map(printOperand).join(` ${filter.kind} `);
    case 'not':
      return `not ${printOperand(filter.clause)}`;
    case 'compare':
      return `${filter.column} ${filter.operator} ${printValue(filter.column, filter.value)}`;
    case 'in':
      return `${filter.column} in (${filter.values.map((value) => printValue(filter.column, value)).join(', ')})${printExtent(filter)}`;
    case 'list':
      return `gene in ${printListName(filter.name)}${filter.version ? `:${filter.version}` : ''}${printExtent(filter)}`;
    case 'is':
      return `is ${filter.criterion}`;
    case 'has':
      return `has ${filter.column}`;
  }
}

/** Filters that must all pass, as one. A lone one is left as it is, so that an error in it keeps its place. */
export function allOfFilters(filters: (string | undefined)[]): string {
  const given = filters.filter((filter) => filter?.trim());
  return given.length > 1 ? given.map((filter) => `(${filter})`).join(' and ') : (given[0] ?? '');
}
