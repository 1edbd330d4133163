// The stretches in which a panel's fragments are counted.
import type { AnalysisMethod } from '../../core/analysis/kinds.js';
import { canonicalContig } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import { inGenomeOrder, IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import type { PlannedTranscript } from '../quality/coverage-plan.js';
import { sexSpecificRegions } from '../sex-chromosomes.js';
import type { CountedTarget } from './cohort.js';

/** About two fragments long. A long exon is cut, so that the loss of a part of it shows. */
const MAX_BIN_BASES = 600;
/** A bait also pulls down what lies this near it. */
const GC_FLANK_BASES = 50;

/** Exons that a pseudogene or a twin repeats so closely that their reads cannot be told apart. Null is every exon. */
const HOMOLOGOUS_EXONS: Record<string, [first: number, last: number] | null | undefined> = {
  CYP21A2: null,
  HBA1: null,
  HBA2: null,
  IKBKG: [3, 10],
  NEB: [82, 105],
  PMS2: [11, 15],
  SMN1: null,
  SMN2: null,
  STRC: null,
};

/** PMS2's exons 11 to 15 on GRCh38 and on GRCh37. The gene lies at no common position in the two. */
const PMS2_HOMOLOGY = [
  { start: 5_970_000, end: 5_988_000 },
  { start: 6_012_000, end: 6_027_700 },
];

/** For a table of counts, which names a target's gene and not its exon. */
export function isHomologousByName({ name, start }: { name: string; start: number }): boolean {
  const [gene = ''] = name.split(/[^A-Za-z\d]/);
  if (gene === 'PMS2') return PMS2_HOMOLOGY.some((span) => span.start <= start && start < span.end);
  return HOMOLOGOUS_EXONS[gene] === null;
}

export interface Bin extends CountedTarget {
  gene: string | null;
  transcript: string | null;
  exon: number | null;
  isHomologous: boolean;
}

type Exon = Interval & { gene: string; transcript: string; number: number };

function cut({ chrom, start, end }: Interval): Interval[] {
  const pieces = Math.ceil((end - start) / MAX_BIN_BASES);
  const edge = (piece: number) => start + Math.round(((end - start) * piece) / pieces);
  return Array.from({ length: pieces }, (_, piece) => ({ chrom, start: edge(piece), end: edge(piece + 1) }));
}

function isHomologous(exon: Exon | undefined): boolean {
  const range = exon && HOMOLOGOUS_EXONS[exon.gene];
  return (
    exon !== undefined &&
    range !== undefined &&
    (range === null || (exon.number >= range[0] && exon.number <= range[1]))
  );
}

function gcOf(genome: Genome, { chrom, start, end }: Interval): number {
  const bases = genome.bases(chrom, Math.max(0, start - GC_FLANK_BASES), end + GC_FLANK_BASES);
  return Math.round((1000 * bases.replace(/[^GC]/g, '').length) / bases.length) / 1000;
}

/** Amplicons that overlap stay apart, since each has its own depth. A cell's number of mitochondria is no copy number. */
export function binsOf(
  targets: Interval[],
  method: AnalysisMethod,
  genome: Genome,
  transcripts: PlannedTranscript[],
): Bin[] {
  const distinct = new Map(
    targets.map(({ chrom, start, end }) => [`${chrom}:${start}-${end}`, { chrom, start, end }]),
  );
  const stretches = method === 'ampl' ? [...distinct.values()] : mergeIntervals(targets);
  const exons = new IntervalIndex<Exon>(
    transcripts.flatMap(({ gene, id, exons }) =>
      exons.map(({ whole, number }) => ({ ...whole, gene, transcript: id, number })),
    ),
  );
  const spans = new IntervalIndex(transcripts);
  const mainOf = new Map(transcripts.toReversed().map(({ gene, id }) => [gene, id]));
  const isOwn = {
    X: new IntervalIndex(sexSpecificRegions(genome, 'X')),
    Y: new IntervalIndex(sexSpecificRegions(genome, 'Y')),
  };
  const nuclear = stretches.filter(({ chrom }) => canonicalContig(chrom) !== 'MT').flatMap(cut);
  return inGenomeOrder(nuclear, genome).map((bin) => {
    const { chrom, start, end } = bin;
    const touched = exons.overlapping(chrom, start, end);
    const exon = touched.find(({ gene, transcript }) => mainOf.get(gene) === transcript) ?? touched[0];
    return {
      ...bin,
      inheritedAs:
        (['X', 'Y'] as const).find((name) => isOwn[name].overlaps(chrom, start, end)) ?? 'autosome',
      gc: gcOf(genome, bin),
      gene: exon?.gene ?? spans.overlapping(chrom, start, end)[0]?.gene ?? null,
      transcript: exon?.transcript ?? null,
      exon: exon?.number ?? null,
      isHomologous: isHomologous(exon),
    };
  });
}
