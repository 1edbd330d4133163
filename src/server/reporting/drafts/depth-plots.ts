import type { CoverageRow } from '../../../core/analysis/coverage.js';
import { depthPoints, depthWindow, hasDepthPlot, type DepthPoint } from '../../../core/format/depth-plot.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { Services } from '../../platform/services.js';
import { coverageRows } from '../../results/coverage/examined-genes.js';
import type { AnalysedSample } from '../../results/published/results.js';

/** By key, for those of the findings that are losses or gains on the sample's targets. */
export async function depthPlotsOf(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
  rows: VariantRow[],
): Promise<Map<string, DepthPoint[]>> {
  const events = rows.filter(hasDepthPlot);
  if (events.length === 0 || !result.run.copy_number) return new Map();
  const targets: CoverageRow<'copies'>[] = [];
  for await (const batch of coverageRows(services, result, 'copies'))
    for (const target of batch) if (events.some(({ chrom }) => chrom === target.chrom)) targets.push(target);
  return new Map(
    events.map((event) => {
      const { chrom, start, end } = depthWindow(event);
      const near = targets.filter(
        (target) => target.chrom === chrom && target.end > start && target.start < end,
      );
      return [event.id, depthPoints(event, near)];
    }),
  );
}
