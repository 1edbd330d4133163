// Amplifications and homozygous losses of a tumour's genes, and the genes in which they could not have been seen.
import { FEWEST_TUMOURS, type BiomarkerSettings, type Purity } from '../../core/analysis/biomarkers.js';
import type { CopyNumberSummary, CopyNumberVerdict, TargetState } from '../../core/analysis/copy-number.js';
import { FEWEST_REFERENCES } from '../../core/analysis/copy-number.js';
import type { CoverageRow } from '../../core/analysis/coverage.js';
import { purityDoubt } from '../biomarkers/purity.js';
import type { Bin } from './bins.js';
import type { CountedSample } from './cohort.js';
import {
  genesOfBins,
  median,
  tumourBaseline,
  usualCopies,
  type GeneBaseline,
  type TumourReference,
} from './tumour-baseline.js';

/** With fewer, the changed gene may be the one that sets the sample's depth. */
const FEWEST_GENES = 4;
/** A gene's bins stray together by at least this share of their depth. */
const SHARED_ERROR = 0.04;
const NOISIEST = 0.35;
/** A bin with fewer expected fragments measures nothing. */
const LEAST_EXPECTED = 10;
/** In standard errors: an amplification from no change, and a loss from the loss of one copy. */
const DEVIATIONS = { amplification: 4, loss: 3, lossOfPart: 4 };
/** One bin alone may have lost a primer or a bait. */
const FEWEST_LOST_BINS = 2;
/** With no purity, what would be a finding at this one is listed, and filtered. */
const SUPPOSED_PURITY = 0.4;

export interface GeneEvent {
  biomarker: 'amplification' | 'homozygous_loss';
  /** Places among the bins, both included. */
  first: number;
  last: number;
  ratio: number;
  /** In a tumour cell. */
  copies: number;
  /** It holds at any purity that the sample may have. */
  isCertain: boolean;
}

export interface TumourCopies {
  events: GeneEvent[];
  rows: CoverageRow<'copies'>[];
  summary: CopyNumberSummary;
  genes: number;
  amplification_not_assessed: string[];
  loss_not_assessed: string[];
}

interface Point {
  at: number;
  reads: number;
  expected: number;
}

const ratioOf = ({ reads, expected }: Point) => reads / expected;

/** How far a bin strays from its gene, beyond counting. */
function noiseOf(genes: Point[][]): number {
  const strays = genes.flatMap((points) =>
    points.slice(1).flatMap((point, at) => {
      const before = points[at]!;
      if (Math.min(point.reads, before.reads) < LEAST_EXPECTED) return [];
      const step = Math.log(ratioOf(point) / ratioOf(before));
      return { square: step ** 2 / 2, counting: (1 / point.reads + 1 / before.reads) / 2 };
    }),
  );
  // The median of a squared standard normal.
  const variance = median(strays.map(({ square }) => square)) / 0.455;
  return Math.sqrt(Math.max(SHARED_ERROR ** 2, variance - median(strays.map(({ counting }) => counting))));
}

class Gene {
  constructor(
    readonly baseline: GeneBaseline,
    readonly points: Point[],
    private readonly usual: number,
    private readonly noise: number,
    private readonly settings: BiomarkerSettings,
  ) {}

  private ratioAt(copies: number, purity: number): number {
    return 1 - purity + (purity * copies) / this.usual;
  }

  private copiesAt(ratio: number, purity: number): number {
    return Math.max(0, (this.usual * (ratio - 1 + purity)) / purity);
  }

  private pooled(points: Point[]): number {
    return (
      points.reduce((sum, { reads }) => sum + reads, 0) /
      points.reduce((sum, { expected }) => sum + expected, 0)
    );
  }

  /** Of the pooled ratio of these bins, were it truly `ratio`. */
  error(points: Point[], ratio: number): number {
    const expected = points.reduce((sum, point) => sum + point.expected, 0);
    const shared = Math.max(SHARED_ERROR, this.noise / 3, this.baseline.spread);
    return Math.sqrt(ratio / expected + ratio ** 2 * (this.noise ** 2 / points.length + shared ** 2));
  }

  amplification(purity: number): Omit<GeneEvent, 'isCertain'> | undefined {
    const { points, baseline } = this;
    if (points.length === 0 || !(baseline.isSure || baseline.standsOut)) return undefined;
    const ratio = median(points.map(ratioOf));
    const copies = this.copiesAt(ratio, purity);
    if (Math.round(copies) < this.settings.amplification_min_copies) return undefined;
    if (ratio - 1 < DEVIATIONS.amplification * this.error(points, 1)) return undefined;
    return { biomarker: 'amplification', first: points[0]!.at, last: points.at(-1)!.at, ratio, copies };
  }

  /** The run of bins that lies furthest under the ratio, with the rest on either side where that is lost too. */
  private lostRun(under: number, restUnder: number): Point[] {
    const { points } = this;
    let best = { from: 0, to: 0, sum: 0 };
    let from = 0;
    let sum = 0;
    points.forEach((point, at) => {
      if (sum <= 0) from = at;
      sum = Math.max(0, sum) + under - ratioOf(point);
      if (sum > best.sum) best = { from, to: at + 1, sum };
    });
    const isLost = (rest: Point[]) => best.sum > 0 && this.pooled(rest) < restUnder;
    return points.slice(
      isLost(points.slice(0, best.from)) ? 0 : best.from,
      isLost(points.slice(best.to)) ? points.length : best.to,
    );
  }

  loss(purity: number): Omit<GeneEvent, 'isCertain'> | undefined {
    if (!this.baseline.isSure) return undefined;
    const most = this.settings.loss_max_copies;
    const run = this.lostRun(this.ratioAt(most, purity), this.ratioAt((most + 1) / 2, purity));
    if (run.length < FEWEST_LOST_BINS) return undefined;
    const ratio = this.pooled(run);
    const oneCopy = this.ratioAt(1, purity);
    const needed = run.length === this.points.length ? DEVIATIONS.loss : DEVIATIONS.lossOfPart;
    const copies = this.copiesAt(ratio, purity);
    if (copies > most || oneCopy - ratio < needed * this.error(run, oneCopy)) return undefined;
    return { biomarker: 'homozygous_loss', first: run[0]!.at, last: run.at(-1)!.at, ratio, copies };
  }

  /** Whether each event of the whole gene would be called, with a standard error to spare. */
  wouldShow(purity: number): { amplification: boolean; loss: boolean } {
    const { points, baseline } = this;
    const isMeasured = baseline.isSure && 2 * points.length > baseline.bins.length;
    const gain = this.ratioAt(this.settings.amplification_min_copies, purity) - 1;
    const oneCopy = this.ratioAt(1, purity);
    return {
      amplification: isMeasured && gain >= (DEVIATIONS.amplification + 1) * this.error(points, 1),
      loss:
        isMeasured &&
        points.length >= FEWEST_LOST_BINS &&
        oneCopy - this.ratioAt(0, purity) >= (DEVIATIONS.loss + 1) * this.error(points, oneCopy),
    };
  }
}

/**
 * Too low a purity makes a gain look like an amplification, and one lost copy like two. So an estimate is not taken
 * under the panel's least, and one from a tumour alone, which may be a subclone's, settles no loss.
 */
function eventOf(gene: Gene, purity: Purity | null, settings: BiomarkerSettings): GeneEvent | undefined {
  const likely = purity ? purity.percent / 100 : SUPPOSED_PURITY;
  const trusted = !purity
    ? 1
    : purity.source === 'stated'
      ? likely
      : Math.max(likely, settings.biomarker_min_purity / 100);
  const certain = gene.amplification(trusted) ?? gene.loss(purity?.source === 'tumour' ? 1 : trusted);
  if (certain) return { ...certain, isCertain: true };
  const supposed = purity ? trusted : likely;
  const possible = gene.amplification(supposed) ?? gene.loss(supposed);
  return possible && { ...possible, isCertain: false };
}

const rounded = (value: number) => Math.round(100 * value) / 100;

export function assessTumourCopies(
  bins: Bin[],
  own: CountedSample,
  offered: TumourReference[],
  { purity, settings }: { purity: Purity | null; settings: BiomarkerSettings },
): TumourCopies {
  const named = genesOfBins(bins);
  const usable = named.filter((gene) => gene.bins.length > 0);
  const fewest = offered.some(({ isNormal }) => isNormal) ? FEWEST_REFERENCES : FEWEST_TUMOURS;
  let verdict: CopyNumberVerdict = 'called';
  if (usable.filter(({ isAutosomal }) => isAutosomal).length < FEWEST_GENES) verdict = 'too_few_genes';
  else if (offered.length < fewest && !offered.some(({ isMatched }) => isMatched))
    verdict = 'too_few_references';

  const baseline = verdict === 'called' ? tumourBaseline(bins, usable, own, offered) : undefined;
  const points = (baseline?.genes ?? []).map((gene) =>
    gene.bins
      .map((at, index) => ({ at, reads: own.counts[at]!, expected: gene.expected[index]! }))
      .filter(({ expected }) => expected >= LEAST_EXPECTED),
  );
  const noise = noiseOf(points);
  if (noise > NOISIEST) verdict = 'noisy';
  const genes = (verdict === 'called' ? (baseline?.genes ?? []) : []).map(
    (gene, at) => new Gene(gene, points[at]!, usualCopies(bins[gene.bins[0]!]!, own), noise, settings),
  );

  const events: GeneEvent[] = [];
  const seen = { amplification: new Set<string>(), loss: new Set<string>() };
  const measured = new Map<number, Pick<CoverageRow<'copies'>, 'expected' | 'ratio' | 'spread' | 'state'>>();
  for (const gene of genes) {
    const event = eventOf(gene, purity, settings);
    if (event) events.push(event);
    const shown = gene.wouldShow(purity && !purityDoubt(purity, settings) ? purity.percent / 100 : 0);
    for (const kind of ['amplification', 'loss'] as const)
      if (shown[kind] || event?.isCertain) seen[kind].add(gene.baseline.name);
    const isAssessed = event?.isCertain === true || (shown.amplification && shown.loss);
    const state: TargetState = isAssessed ? 'assessed' : gene.wouldShow(1).loss ? 'low_purity' : 'uneven';
    for (const point of gene.points) {
      const spread = rounded(gene.error([point], 1));
      measured.set(point.at, {
        expected: Math.round(point.expected),
        ratio: rounded(ratioOf(point)),
        spread,
        state,
      });
    }
  }

  const rows = bins.flatMap(
    ({ chrom, start, end, gene, transcript, exon, inheritedAs, isHomologous }, at) => {
      if (inheritedAs === 'Y' || (gene === null && named.length > 0)) return [];
      const state: TargetState = verdict !== 'called' ? verdict : isHomologous ? 'homologous' : 'uneven';
      const figures = measured.get(at) ?? { expected: null, ratio: null, spread: null, state };
      return { chrom, start, end, gene, transcript, exon, reads: own.counts[at]!, ...figures };
    },
  );
  const outside = (names: Set<string>) => named.flatMap(({ name }) => (names.has(name) ? [] : name));
  return {
    events,
    rows,
    summary: {
      verdict,
      references: baseline?.references ?? offered.length,
      targets: rows.length,
      not_assessed: rows.filter(({ state }) => state !== 'assessed').length,
      dominant_genes: [],
    },
    genes: named.length,
    amplification_not_assessed: outside(seen.amplification),
    loss_not_assessed: outside(seen.loss),
  };
}
