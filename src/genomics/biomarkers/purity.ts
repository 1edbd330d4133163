// The share of tumour cells, from the fractions of the mutations that all of them have.
import type { BiomarkerNote, BiomarkerSettings, Purity } from '../../core/analysis/biomarkers.js';
import { median } from '../calling/statistics.js';

const FEWEST_CLONAL = 3;
/** The fractions of one clone lie within this factor of their middle. */
const CLONE_WIDTH = 1.4;
/** A few mutations stand higher than their clone, where the other copy is lost. */
const LEAST_CLONAL_SHARE = 0.25;

/** In percent: twice the fraction of the highest cluster, as if each mutation were on one copy of two. */
export function estimatePurity(fractions: readonly number[]): number | null {
  const around = (middle: number) =>
    fractions.filter((each) => each >= middle / CLONE_WIDTH && each <= middle * CLONE_WIDTH);
  for (const candidate of fractions.toSorted((a, b) => b - a)) {
    const rivals = fractions.filter((each) => each >= candidate / 3).length;
    if (around(candidate).length < Math.max(FEWEST_CLONAL, LEAST_CLONAL_SHARE * rivals)) continue;
    let middle = candidate;
    for (let round = 0; round < 5; round++) middle = median(around(middle));
    return Math.min(100, Math.max(1, Math.round(200 * middle)));
  }
  return null;
}

/** What the purity means for a result that found nothing. */
export function purityDoubt(purity: Purity | null, settings: BiomarkerSettings): BiomarkerNote | undefined {
  if (!purity) return 'unknown_purity';
  return purity.percent < settings.biomarker_min_purity ? 'low_purity' : undefined;
}

export const joinNotes = (notes: (BiomarkerNote | false | undefined)[]): string | undefined =>
  notes.filter(Boolean).join('&') || undefined;
