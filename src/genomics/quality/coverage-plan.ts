import type { GeneModel } from '../genes/gene-model.js';
import { codingExons, mainTranscript, type Gene, type Span, type Transcript } from '../genes/transcript.js';
import { canonicalContig } from '../../core/variants/variant.js';
import { isChromosome } from '../false-copies.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, type Interval } from '../intervals.js';

/** The two bases of a splice donor or acceptor. */
const SPLICE_SITE_BASES = 2;

/** Intervals are on the genome's spelling of the contig. */
export interface PlannedExon {
  /** Along the transcript, from 1. */
  number: number;
  whole: Interval;
  /** Null if it has no coding base. */
  coding: Interval | null;
  /** What a test of the gene has to read: the coding part and the splice sites next to it. */
  required: Interval | null;
}

export interface PlannedTranscript extends Interval {
  gene: string;
  id: string;
  strand: '+' | '-';
  /** In the genome's order. */
  exons: PlannedExon[];
}

export interface CoveragePlan {
  transcripts: PlannedTranscript[];
  missingGenes: string[];
}

function planTranscript(transcript: Transcript, chrom: string, contigLength: number): PlannedTranscript {
  const { gene, id, strand, exons, cds, start, end } = transcript;
  const on = (span: Span): Interval => ({
    chrom,
    start: Math.max(0, span.start),
    end: Math.min(contigLength, span.end),
  });
  const planned = exons.map((exon, index): PlannedExon => {
    const [coding] = codingExons({ exons: [exon], cds });
    // All of a non-coding gene's exons are its product.
    const product = cds ? coding : exon;
    const before = index > 0 && product?.start === exon.start ? SPLICE_SITE_BASES : 0;
    const after = index < exons.length - 1 && product?.end === exon.end ? SPLICE_SITE_BASES : 0;
    return {
      number: strand === 1 ? index + 1 : exons.length - index,
      whole: { chrom, ...exon },
      coding: coding ? { chrom, ...coding } : null,
      required: product ? on({ start: product.start - before, end: product.end + after }) : null,
    };
  });
  return { chrom, start, end, gene: gene.symbol, id, strand: strand === 1 ? '+' : '-', exons: planned };
}

/** A gene's copy on Y, on a patch or on an alternate locus is masked, so it is read on X or on its chromosome. */
const withoutMaskedCopies = (genes: Gene[]) =>
  genes.filter(({ chrom, symbol }) => {
    if (chrom !== 'Y' && isChromosome(chrom)) return true;
    const isOriginal = (twin: Gene) => (chrom === 'Y' ? twin.chrom === 'X' : isChromosome(twin.chrom));
    return !genes.some((twin) => twin.symbol === symbol && isOriginal(twin));
  });

/**
 * The transcripts whose coverage is reported: for each requested gene its main one, and any MANE Plus Clinical one.
 * With no genes requested they are the coding genes that have a target on a coding exon.
 */
export function planCoverage(
  model: GeneModel,
  genome: Pick<Genome, 'contig'>,
  targets: readonly Interval[],
  panel: { genes: readonly string[]; transcripts: readonly string[] },
): CoveragePlan {
  const plan = (gene: Gene): PlannedTranscript[] => {
    const contig = genome.contig(gene.chrom);
    if (!contig) return [];
    const clinical = gene.transcripts.filter(({ rank }) => rank === 'mane_plus_clinical');
    const chosen = new Set([mainTranscript(gene, panel.transcripts), ...clinical]);
    return [...chosen].map((transcript) => planTranscript(transcript, contig.name, contig.length));
  };

  if (panel.genes.length === 0) {
    const index = new IntervalIndex(targets);
    const isTargeted = ({ coding }: PlannedExon) =>
      coding !== null && index.overlaps(coding.chrom, coding.start, coding.end);
    const touched = new Set(targets.flatMap(({ chrom, start, end }) => model.genesAt(chrom, start, end)));
    const plans = withoutMaskedCopies([...touched]).map(plan);
    return {
      transcripts: plans.filter((each) => each.some(({ exons }) => exons.some(isTargeted))).flat(),
      missingGenes: [],
    };
  }

  const found = new Set<Gene>();
  const missingGenes = panel.genes.filter((name) => {
    const placed = model.genesNamed(name).filter(({ chrom }) => genome.contig(chrom));
    // An old symbol that now stands for two genes names neither.
    const isClear = new Set(placed.map(({ symbol }) => symbol)).size === 1;
    if (isClear) for (const gene of withoutMaskedCopies(placed)) found.add(gene);
    return !isClear;
  });
  return { transcripts: [...found].flatMap(plan), missingGenes };
}

/** A woman has no Y, so its genes are no gap in her test. */
export const isOnY = ({ chrom }: Interval): boolean => canonicalContig(chrom) === 'Y';
