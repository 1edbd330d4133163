import type { CoverageRow } from '../../../core/analysis/coverage.js';
import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../published/results.js';
import { coverageRows, hasCoverage, type ExaminedGenes } from './examined-genes.js';

export type GeneCoverage = Pick<
  CoverageRow<'genes'>,
  'gene' | 'transcript' | 'mean_dp' | 'percent_at_min_depth'
>;

/** Of each examined gene's main transcript: its coding part, or all of it where it has none. By name. Empty without reads. */
export async function geneCoverage(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
  examined: ExaminedGenes,
): Promise<GeneCoverage[]> {
  if (!hasCoverage(result)) return [];
  const byGene = new Map<string, GeneCoverage>();
  for await (const rows of coverageRows(services, result, 'genes'))
    for (const { gene, transcript, region, mean_dp, percent_at_min_depth } of rows) {
      // The main transcript comes first, and its CDS row follows its mRNA row.
      const isMain = (byGene.get(gene)?.transcript ?? transcript) === transcript;
      if (region !== 'gene' && isMain && (examined?.symbols.has(gene.toUpperCase()) ?? true))
        byGene.set(gene, { gene, transcript, mean_dp, percent_at_min_depth });
    }
  return [...byGene.values()].sort((a, b) => (a.gene < b.gene ? -1 : 1));
}
