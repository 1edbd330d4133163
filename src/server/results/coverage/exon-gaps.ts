// A result's gaps, summed by exon, within the genes examined.
import type { CoverageRow, GapReason } from '../../../core/analysis/coverage.js';
import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../published/results.js';
import { coverageRows, isExamined, type ExaminedGenes } from './examined-genes.js';

type Gap = CoverageRow<'gaps'>;

/** The gaps of one exon, or of a gene's targets outside its exons, or one gap in no gene. It spans them all. */
export interface ExonGap extends Pick<Gap, 'chrom' | 'start' | 'end' | 'gene' | 'transcript' | 'exon'> {
  bases: number;
  leastDepth: number;
  /** That of its longest gap. */
  reason: GapReason;
  /** ClinVar's pathogenic variants in it. Null without ClinVar. */
  pathogenic: number | null;
  /** Whether a variant that matters could be missed outright, and not just be less sure. */
  isUnread: boolean;
}

/** A gene's introns hold few variants that can be interpreted, so there it takes a known one. */
function isUnread(gap: Gap, floor: number): boolean {
  if (gap.reason !== 'not_targeted' && gap.min_dp >= floor) return false;
  if (gap.exon !== null || (gap.pathogenic_count ?? 0) > 0) return true;
  return gap.gene === null && gap.mean_dp < floor;
}

function sum(gaps: Gap[], floor: number): ExonGap {
  const longest = gaps.reduce((one, other) => (other.bases > one.bases ? other : one));
  const { chrom, gene, transcript, exon, reason, pathogenic_count } = longest;
  return {
    chrom,
    start: gaps[0]!.start,
    end: gaps.at(-1)!.end,
    gene,
    transcript,
    exon,
    reason,
    bases: gaps.reduce((total, { bases }) => total + bases, 0),
    leastDepth: gaps.reduce((least, { min_dp }) => Math.min(least, min_dp), Infinity),
    // A deletion can touch several gaps.
    pathogenic:
      pathogenic_count === null
        ? null
        : new Set(gaps.flatMap((gap) => gap.pathogenic?.split('&') ?? [])).size,
    isUnread: gaps.some((gap) => isUnread(gap, floor)),
  };
}

/** Unread ones first; then those that hide the most known pathogenic variants; then the longest. */
export async function exonGaps(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
  examined: ExaminedGenes,
  floor: number,
): Promise<ExonGap[]> {
  const byPlace = new Map<string, Gap[]>();
  for await (const gaps of coverageRows(services, result, 'gaps'))
    for (const gap of gaps) {
      if (!isExamined(examined, gap.gene)) continue;
      const place = [gap.chrom, gap.gene ?? gap.start, gap.transcript, gap.exon].join();
      // What the panel never aimed at is told apart from what failed, and so is a hole in a thinly read intron.
      const key = [place, gap.reason === 'not_targeted', gap.exon === null && isUnread(gap, floor)].join();
      const group = byPlace.get(key) ?? [];
      group.push(gap);
      byPlace.set(key, group);
    }
  return [...byPlace.values()]
    .map((gaps) => sum(gaps, floor))
    .sort(
      (a, b) =>
        Number(b.isUnread) - Number(a.isUnread) ||
        (b.pathogenic ?? 0) - (a.pathogenic ?? 0) ||
        b.bases - a.bases,
    );
}
