import type { Message } from '../i18n/translate.js';
import type { Column } from '../variants/columns.js';
import { parseLeniently } from './parse.js';
import { printFilter } from './print.js';
import { FilterError } from './scanner.js';
import type { Filter } from './tree.js';

/** A boolean where the part holds for every variant, or for none. */
function withoutEmptyLists(filter: Filter): Filter | boolean {
  if (filter.kind === 'not') {
    const clause = withoutEmptyLists(filter.clause);
    return typeof clause === 'boolean' ? !clause : { kind: 'not', clause };
  }
  if (!('clauses' in filter)) return filter.kind === 'in' && filter.values.length === 0 ? false : filter;
  const deciding = filter.kind === 'or';
  const parts = filter.clauses.map(withoutEmptyLists);
  if (parts.includes(deciding)) return deciding;
  const clauses = parts.filter((part) => typeof part !== 'boolean');
  return clauses.length > 1 ? { kind: filter.kind, clauses } : (clauses[0] ?? !deciding);
}

/**
 * A saved filter may name a value that no variant can have. Without that value it means the same and can be used.
 * One that would keep nothing is left as it is, so that using it tells why.
 */
export function usableFilter(
  text: string,
  columns?: Record<string, Column>,
): { filter: string; warnings: Message[] } {
  const unchanged = { filter: text, warnings: [] };
  try {
    const { filter, problems } = parseLeniently(text, columns);
    const left = filter !== null && problems.length > 0 && withoutEmptyLists(filter);
    if (left === false) return unchanged;
    return {
      filter: left === true ? '' : printFilter(left),
      warnings: problems.map((problem) => ({ key: 'core:filter.valueLeftOut', params: { problem } })),
    };
  } catch (error) {
    if (error instanceof FilterError) return unchanged;
    throw error;
  }
}
