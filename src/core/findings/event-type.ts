const EVENT_TYPES = {
  deletion: /^<(DEL|CN[01]>)/,
  duplication: /^<(DUP|CN([3-9]|\d\d+)>)/,
  /** Of a direction that its ALT does not tell. */
  copyNumber: /^<CN/,
  inversion: /^<INV/,
  insertion: /^<INS/,
  breakend: /^[^<]/,
};
export type EventType = keyof typeof EVENT_TYPES | 'other';

/** What a symbolic ALT, or a breakend's, stands for. */
export function eventTypeOf(alt: string): EventType {
  const [type = 'other'] = Object.entries(EVENT_TYPES).find(([, pattern]) => pattern.test(alt)) ?? [];
  return type as EventType;
}

/** As a pattern that a variant's key matches, for SQL. */
export const keyPatternOf = (type: 'deletion' | 'duplication' | 'inversion'): string =>
  `-${EVENT_TYPES[type].source.slice(1)}`;

/** Two events of one type are counted as one where each has this share of the other's bases. */
export const LEAST_RECIPROCAL_OVERLAP = 0.5;
