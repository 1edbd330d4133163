// The picture of a deletion or a duplication: each target's depth ratio against the spread of its references.
import type { CoverageRow } from '../analysis/coverage.js';
import { hasPlace, type Allele, type PlacedRow, type VariantRow } from '../variants/variant.js';

type Target = CoverageRow<'copies'>;

/** Unchanged targets on each side, to compare with. */
const FLANK_TARGETS = 8;
const MOST_POINTS = 60;
/** Enough to hold the flanking targets of most genes. */
const FLANK_BASES = 200_000;
/** A ratio past it is drawn at it. */
export const TOP_RATIO = 2.2;
/** One copy less, none changed, and one more. */
export const GUIDE_RATIOS = [0.5, 1, 1.5];

export interface DepthPoint extends Target {
  /** The exon's number, where it is not that of the point before. */
  label: string;
  isInside: boolean;
  /** Where 19 in 20 samples with no event lie. */
  band: [low: number, high: number];
}

export const hasDepthPlot = (row: VariantRow): row is PlacedRow =>
  hasPlace(row) && /^<(DEL|DUP|CN)/.test(row.alt);

/** The stretch whose targets `depthPoints` chooses from. */
export function depthWindow({ chrom, pos, end }: Allele): { chrom: string; start: number; end: number } {
  return { chrom, start: Math.max(0, pos - FLANK_BASES), end: (end ?? pos) + FLANK_BASES };
}

/** None if the event touches no target. Of a long one, evenly spaced targets stand for the rest. */
export function depthPoints({ pos, end }: Allele, targets: Target[]): DepthPoint[] {
  const isInside = (target: Target) => target.start < (end ?? pos) && target.end > pos;
  // Another gene's depth is no part of this finding, and its exons' numbers would mislead.
  const genes = new Set(targets.filter(isInside).map(({ gene }) => gene));
  const measured = targets.filter(({ ratio, gene }) => ratio !== null && genes.has(gene));
  const first = measured.findIndex(isInside);
  if (first < 0) return [];
  const near = measured.slice(
    Math.max(0, first - FLANK_TARGETS),
    measured.findLastIndex(isInside) + FLANK_TARGETS + 1,
  );
  const step = Math.ceil(near.length / MOST_POINTS);
  return near
    .filter((_, at) => at % step === 0)
    .map((target, at, all) => ({
      ...target,
      label:
        target.exon === all[at - 1]?.exon && target.gene === all[at - 1]?.gene
          ? ''
          : String(target.exon ?? ''),
      isInside: isInside(target),
      band: [Math.max(0, 1 - 2 * (target.spread ?? 0)), Math.min(TOP_RATIO, 1 + 2 * (target.spread ?? 0))],
    }));
}

/** `BRCA1, BRCA2`, in the order in which they are drawn. */
export const genesOfPlot = (points: DepthPoint[]): string =>
  [...new Set(points.flatMap(({ gene }) => gene ?? []))].join(', ');

/** One point as a line of text: `-` is the references' spread, `|` a ratio of 1, and `marks` the people's ratios. */
export function depthBar(
  { band }: DepthPoint,
  marks: [sign: string, ratio: number | null | undefined][],
  width: number,
): string {
  const columnOf = (ratio: number) => Math.round((Math.min(ratio, TOP_RATIO) / TOP_RATIO) * (width - 1));
  const cells = Array.from({ length: width }, (_, at): string =>
    at >= columnOf(band[0]) && at <= columnOf(band[1]) ? '-' : ' ',
  );
  cells[columnOf(1)] = '|';
  for (const [sign, ratio] of marks) if (ratio != null) cells[columnOf(ratio)] = sign;
  return cells.join('');
}
