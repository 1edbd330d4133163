import { GENE_REGIONS, type CoverageRow, type GapReason } from '../../core/analysis/coverage.js';
import type { BedRegion } from '../formats/bed.js';
import type { Genome } from '../genome.js';
import {
  countBases,
  mergeIntervals,
  IntervalIndex,
  subtractIntervals,
  type Interval,
  inGenomeOrder,
} from '../intervals.js';
import type { PlannedTranscript } from './coverage-plan.js';
import { RegionTally, ShortfallTally, type Shortfall, type Tally } from './depth-tallies.js';
import { rounded } from './figures.js';

export type Gap = Omit<CoverageRow<'gaps'>, 'pathogenic' | 'pathogenic_count'>;
type GapLabel = Pick<Gap, 'gene' | 'transcript' | 'exon'>;

export interface CoverageOptions {
  targets: readonly BedRegion[];
  /** Where variants were looked for: the targets with their padding. */
  called: readonly Interval[];
  transcripts: readonly PlannedTranscript[];
  minDepth: number;
}

/** Targets larger than this are a genome's, whose gaps between genes are too many to list and of no use. */
const MAX_LISTED_TERRITORY = 200_000_000;
const GAPS_PER_BATCH = 10_000;

function reasonOf({ start, end, ambiguousBases }: Shortfall): GapReason {
  return ambiguousBases > (end - start) / 2 ? 'ambiguous' : 'low_depth';
}

/** Depth by target, gene and exon, and the gaps. Its tallies are fed first; then its tables can be read. */
export class Coverage {
  readonly tallies: Tally[] = [];
  readonly required: Interval[] = [];
  private readonly byTarget: RegionTally[];
  private readonly byTranscript: {
    span: RegionTally;
    exons: { mRNA: RegionTally; CDS: RegionTally | null }[];
  }[];
  private readonly gapFinders = new Map<ShortfallTally, { label: GapLabel; isCalled: boolean }>();
  private readonly called: IntervalIndex;
  private readonly transcripts: IntervalIndex<PlannedTranscript>;

  constructor(private readonly options: CoverageOptions) {
    const { targets, called, transcripts, minDepth } = options;
    const tally = (interval: Interval) => {
      const made = new RegionTally(interval, minDepth);
      this.tallies.push(made);
      return made;
    };
    this.called = new IntervalIndex(mergeIntervals(called));
    this.transcripts = new IntervalIndex(transcripts);
    this.byTarget = targets.map(tally);
    this.byTranscript = transcripts.map((transcript) => ({
      span: tally(transcript),
      exons: transcript.exons.map(({ whole, coding }) => ({
        mRNA: tally(whole),
        CDS: coding && tally(coding),
      })),
    }));

    // A gene's second transcript adds only the bases that its first one lacks.
    const takenByGene = new Map<string, Interval[]>();
    for (const { gene, id, exons } of transcripts) {
      const taken = takenByGene.get(gene) ?? [];
      for (const { number, required } of exons) {
        const parts = required ? [required] : [];
        for (const part of taken.length > 0 ? subtractIntervals(parts, taken) : parts)
          this.require(part, { gene, transcript: id, exon: number });
      }
      takenByGene.set(gene, [...taken, ...exons.flatMap(({ required }) => required ?? [])]);
    }
    if (countBases(targets) <= MAX_LISTED_TERRITORY)
      for (const part of subtractIntervals(targets, this.required))
        this.require(part, { gene: this.genesAt(part), transcript: null, exon: null });
  }

  private genesAt({ chrom, start, end }: Interval): string | null {
    return (
      [...new Set(this.transcripts.overlapping(chrom, start, end).map(({ gene }) => gene))].join('&') || null
    );
  }

  private require(interval: Interval, label: GapLabel): void {
    this.required.push(interval);
    const { chrom, start, end } = interval;
    const watch = (from: number, to: number, isCalled: boolean) => {
      if (from >= to) return;
      // Where nothing was called, no depth is enough.
      const tally = new ShortfallTally(
        { chrom, start: from, end: to },
        isCalled ? this.options.minDepth : Infinity,
      );
      this.tallies.push(tally);
      this.gapFinders.set(tally, { label, isCalled });
    };
    let reached = start;
    for (const called of this.called.overlapping(chrom, start, end)) {
      watch(reached, called.start, false);
      reached = Math.min(end, called.end);
      watch(Math.max(start, called.start), reached, true);
    }
    watch(reached, end, false);
  }

  *targetRows(): Iterable<CoverageRow<'targets'>> {
    for (const [index, target] of this.options.targets.entries()) {
      const { chrom, start, end, name } = target;
      yield {
        chrom,
        start,
        end,
        name,
        gene: this.genesAt(target),
        ...RegionTally.figures([this.byTarget[index]!]),
      };
    }
  }

  *geneRows(): Iterable<CoverageRow<'genes'>> {
    for (const [index, { chrom, gene, id, strand }] of this.options.transcripts.entries()) {
      const { span, exons } = this.byTranscript[index]!;
      const extents = {
        gene: [span],
        mRNA: exons.map(({ mRNA }) => mRNA),
        CDS: exons.flatMap(({ CDS }) => CDS ?? []),
      };
      for (const region of GENE_REGIONS) {
        const parts = extents[region];
        if (parts.length === 0) continue;
        const start = parts[0]!.start;
        const end = parts.at(-1)!.end;
        yield { chrom, start, end, gene, transcript: id, strand, region, ...RegionTally.figures(parts) };
      }
    }
  }

  *exonRows(): Iterable<CoverageRow<'exons'>> {
    for (const [index, { gene, id, exons }] of this.options.transcripts.entries())
      for (const [at, { number }] of exons.entries())
        for (const region of ['mRNA', 'CDS'] as const) {
          const tally = this.byTranscript[index]!.exons[at]![region];
          if (!tally) continue;
          const { chrom, start, end } = tally;
          yield {
            chrom,
            start,
            end,
            gene,
            transcript: id,
            exon: number,
            region,
            ...RegionTally.figures([tally]),
          };
        }
  }

  /** In the genome's order, and in batches, since there may be millions. A base that two genes need is a gap of each. */
  *gaps(genome: Pick<Genome, 'contigs'>): Iterable<Gap[]> {
    const runs = inGenomeOrder(
      [...this.gapFinders.keys()].flatMap((tally) => tally.shortfalls()),
      genome,
    );
    for (let from = 0; from < runs.length; from += GAPS_PER_BATCH)
      yield runs.slice(from, from + GAPS_PER_BATCH).map((run) => this.gapOf(run));
  }

  private gapOf(run: Shortfall): Gap {
    const { chrom, start, end, depthSum, lowest, foundBy } = run;
    const { label, isCalled } = this.gapFinders.get(foundBy)!;
    const figures = { bases: end - start, mean_dp: rounded(depthSum / (end - start)), min_dp: lowest };
    return { chrom, start, end, ...label, reason: isCalled ? reasonOf(run) : 'not_targeted', ...figures };
  }
}
