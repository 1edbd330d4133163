import { GENE_REGIONS, type GeneRegion } from '../../../core/analysis/coverage.js';
import type { Sample } from '../../../core/contract/samples.js';
import type { ListState } from '../../components/list-state.js';

export interface CoverageProps {
  sample: Sample;
  list: ListState;
  /** The panel's depth. */
  minDepth: number;
}

export const regionOf = (list: ListState): GeneRegion =>
  GENE_REGIONS.find((region) => region === list.text('region')) ?? 'CDS';

/** What every coverage call takes from the URL. */
export function coverageInput({ sample, list }: Omit<CoverageProps, 'minDepth'>): {
  id: number;
  search: string;
  gene_list?: number;
  incomplete: boolean;
} {
  return {
    id: sample.id,
    search: list.text('search'),
    gene_list: Number(list.text('gene_list')) || undefined,
    incomplete: list.text('incomplete') !== '',
  };
}

/** A palette colour for a stretch: whole, in part under the panel's depth, or with bases that were not read at all. */
export function colourOf({
  percent_at_min_depth,
  min_dp,
}: {
  percent_at_min_depth: number;
  min_dp: number;
}): 'success' | 'warning' | 'error' {
  return percent_at_min_depth >= 100 ? 'success' : min_dp > 0 ? 'warning' : 'error';
}
