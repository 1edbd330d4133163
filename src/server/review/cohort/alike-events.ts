// Two patients' calls of one deletion seldom have the same ends, so large events are compared by overlap.
import { keyPatternOf, LEAST_RECIPROCAL_OVERLAP } from '../../../core/findings/event-type.js';
import { quoteText } from '../../results/parquet/duckdb.js';

const TYPES = ['deletion', 'duplication', 'inversion'] as const;

/** SQL for the type of the event that a key names; null for any finding that has no length. */
export const eventTypeSql = (key: string): string =>
  `case ${TYPES.map((type) => `when regexp_matches(${key}, ${quoteText(keyPatternOf(type))}) then '${type}'`).join(' ')} end`;

/** A condition on the carriers' rows `other`. The event's parts are SQL too: `pos` is the base before it. */
export function isAlikeSql(event: Record<'contig' | 'pos' | 'last' | 'type', string>, other: string): string {
  const shared = `least(${event.last}, ${other}.last) - greatest(${event.pos}, ${other}.pos)`;
  const longer = `greatest(${event.last} - ${event.pos}, ${other}.last - ${other}.pos)`;
  return `${other}.contig = ${event.contig} and ${other}.pos < ${event.last} and ${other}.last > ${event.pos}
    and ${shared} >= ${LEAST_RECIPROCAL_OVERLAP} * ${longer} and ${eventTypeSql(`${other}.id`)} = ${event.type}`;
}
