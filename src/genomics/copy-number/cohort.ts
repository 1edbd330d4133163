// What the copy number caller is given: samples that were read by one panel, and their fragments on each target.
import type { Sex } from '../../core/analysis/kinds.js';

/** `start` is 0-based and `end` excluded. */
export interface CountedTarget {
  chrom: string;
  start: number;
  end: number;
  /** The pseudoautosomal regions count as autosomal. */
  inheritedAs: 'autosome' | 'X' | 'Y';
  /** From 0 to 1. Null where the sequence is not known. */
  gc: number | null;
}

export interface CountedSample {
  counts: Uint32Array;
  /** An unknown one is taken from the depth of X and Y. */
  sex: Sex;
  /** Samples that share it may share an event, and are never each other's references. */
  family?: number;
}

/** Targets are in the genome's order. */
export interface Cohort {
  targets: CountedTarget[];
  samples: CountedSample[];
}

/** More add little, and each costs time. */
export const MOST_REFERENCES = 48;

/** It reorders the values. Zero for none. */
export function median(values: Float32Array): number {
  values.sort();
  const middle = values.length >> 1;
  if (values.length === 0) return 0;
  return values.length % 2 ? values[middle]! : (values[middle - 1]! + values[middle]!) / 2;
}

/** At most `most` of them, evenly spaced. */
export function thinned(indexes: number[], most: number): number[] {
  const step = indexes.length / most;
  return step <= 1 ? indexes : Array.from({ length: most }, (_, at) => indexes[Math.floor(at * step)]!);
}

/** As declared, so that an X too many or too few is called; failing that, as the reads show it. */
export const sexForDepth = (declared: Sex, inferred: Sex): Sex =>
  declared === 'unknown' ? inferred : declared;
