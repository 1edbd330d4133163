// Whether a tumour's test could have found a driver at all.
import { detectionLimit, fractionGiving } from '../../../genomics/calling/detection.js';
import type { Measured, ReportFacts } from '../drafts/content.js';
import type { Point } from '../drafts/point.js';
import { purityOf } from '../drafts/tumour-content.js';

/** About so many consensus molecules pass a call. */
const CONSENSUS_CARRIERS = 5;

function usualLimit({ qc }: Measured): number | null {
  const depth = Math.round(qc.median_dp ?? 0);
  return qc.umi ? fractionGiving(CONSENSUS_CARRIERS, depth) : detectionLimit(depth, 0);
}

export function tumourContentPoints({ sample, measured }: ReportFacts): Point[] {
  // An imported VCF's report already says that its sensitivity is not known.
  if (sample.type_vc !== 'somat' || sample.is_control || measured?.qc.median_dp == null) return [];
  const point = (text: Point['text']): Point[] => [
    { kind: 'tumour_content', level: 'limitation', text, statuses: ['negative', 'vus'] },
  ];
  if (measured.clonalFraction === null) return point({ key: 'pairs:point.noTumour' });
  const purity = purityOf(measured);
  if (purity === null || measured.clonalFraction >= (usualLimit(measured) ?? Infinity)) return [];
  return point({
    key: 'pairs:point.littleTumour',
    params: { purity, depth: Math.round(measured.qc.median_dp) },
  });
}
