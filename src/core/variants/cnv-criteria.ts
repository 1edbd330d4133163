// The ACMG/ClinGen evidence for a constitutional loss or gain (Riggs et al. 2020), with the points that each may give.
import { eventTypeOf } from '../findings/event-type.js';

export type Direction = 'loss' | 'gain';
type Range = readonly [min: number, max: number];

const NONE: Range = [0, 0];
const CONTENT = { '1A': NONE, '1B': [-0.6, 0] } as const;
const GENE_COUNT = { '3A': NONE, '3B': [0, 0.45], '3C': [0, 0.9] } as const;

/** Sections 4 and 5. A line of section 4 takes the sum over its cases. */
const CASES = {
  '4A': [0, 0.9],
  '4B': [0, 0.9],
  '4C': [0, 0.9],
  '4D': [-0.3, 0],
  '4E': [0, 0.3],
  '4F': [0, 0.15],
  '4G': [0, 0.3],
  '4H': [0, 0.45],
  '4I': [-0.9, 0],
  '4J': [-0.9, 0],
  '4K': [-0.3, 0],
  '4L': [0, 0.45],
  '4M': [0, 0.45],
  '4N': [-0.9, 0],
  '4O': [-1, 0],
  '5A': [0, 0.45],
  '5B': [-0.45, 0],
  '5C': [-0.3, 0],
  '5D': [0, 0.45],
  '5E': [-0.45, 0],
  '5F': NONE,
  '5G': [0, 0.15],
  '5H': [0, 0.3],
} as const;

const LOSS = {
  ...CONTENT,
  '2A': [0, 1],
  '2B': NONE,
  '2C-1': [0, 1],
  '2C-2': [0, 0.45],
  '2D-1': NONE,
  '2D-2': [0, 0.9],
  '2D-3': [0, 0.45],
  '2D-4': [0, 1],
  '2E': [0, 0.9],
  '2F': [-1, 0],
  '2G': NONE,
  '2H': [0, 0.15],
  ...GENE_COUNT,
  ...CASES,
} as const;

const GAIN = {
  ...CONTENT,
  '2A': [0, 1],
  '2B': NONE,
  '2C': [-1, 0],
  '2D': [-1, 0],
  '2E': NONE,
  '2F': [-1, 0],
  '2G': NONE,
  '2H': NONE,
  '2I': [0, 0.9],
  '2J': NONE,
  '2K': [0, 0.45],
  '2L': NONE,
  ...GENE_COUNT,
  ...CASES,
} as const;

export type CnvCode = keyof typeof LOSS | keyof typeof GAIN;

/** Every range takes in 0, by which a reviewer turns a suggestion down. */
export const CNV_RANGES: Record<Direction, Partial<Record<CnvCode, Range>>> = { loss: LOSS, gain: GAIN };
export const CNV_CODES = Object.keys({ ...LOSS, ...GAIN }).sort() as [CnvCode, ...CnvCode[]];

export const isCnvCode = (code: string): code is CnvCode => code in LOSS || code in GAIN;

/** Undefined for an event that is neither, such as an inversion. */
export function directionOf(alt: string): Direction | undefined {
  const type = eventTypeOf(alt);
  return type === 'deletion' ? 'loss' : type === 'duplication' ? 'gain' : undefined;
}

/** `+0.90`, `-1.00` or `0`. */
export const printPoints = (points: number): string =>
  points === 0 ? '0' : `${points > 0 ? '+' : ''}${points.toFixed(2)}`;

const STEPS_PER_POINT = 20;

/** The points that a menu offers, highest first. */
export function pointSteps({ min, max }: { min: number; max: number }): number[] {
  const highest = Math.round(max * STEPS_PER_POINT);
  const count = highest - Math.round(min * STEPS_PER_POINT) + 1;
  return Array.from({ length: count }, (_, at) => (highest - at) / STEPS_PER_POINT);
}
