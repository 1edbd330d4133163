// One sample's copy number against its references: its calls, and what each of its targets could show.
import {
  FEWEST_REFERENCES,
  type CopyNumberSummary,
  type TargetState,
} from '../../core/analysis/copy-number.js';
import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Bin } from './bins.js';
import { callSample, spreadOf, verdictOf, wouldShowLoss, type DepthCall } from './call.js';
import type { CountedSample } from './cohort.js';
import { fitCohort } from './model.js';

/** From this share of the targets, a gene sets the sample's depth, and so its own change would be scaled away. */
const DOMINANT_SHARE = 0.4;

export interface Assessment {
  calls: DepthCall[];
  rows: CoverageRow<'copies'>[];
  summary: CopyNumberSummary;
}

function dominantGenes(bins: Bin[]): string[] {
  const autosomal = bins.filter(({ inheritedAs }) => inheritedAs === 'autosome');
  const scaled = autosomal.length > 0 ? autosomal : bins;
  const sizes = new Map<string, number>();
  for (const { gene, chrom } of scaled) sizes.set(gene ?? chrom, (sizes.get(gene ?? chrom) ?? 0) + 1);
  return [...sizes].flatMap(([gene, size]) => (size >= DOMINANT_SHARE * scaled.length ? gene : []));
}

/** The same reads under another name have the same events, and would hide them. */
function withoutCopies(own: CountedSample, offered: CountedSample[]): CountedSample[] {
  const all = [own, ...offered];
  const isFirst = ({ counts }: CountedSample, at: number) =>
    all.findIndex((other) => other.counts.every((count, bin) => count === counts[bin])) === at;
  return all.filter(isFirst).slice(1);
}

const rounded = (value: number | null) => (value === null ? null : Math.round(100 * value) / 100);

export function assessSample(bins: Bin[], own: CountedSample, offered: CountedSample[]): Assessment {
  const references = withoutCopies(own, offered);
  const fitted =
    references.length >= FEWEST_REFERENCES
      ? fitCohort({ targets: bins, samples: [own, ...references] })[0]
      : undefined;
  const verdict = fitted ? verdictOf(fitted) : 'too_few_references';
  const called = verdict === 'called' ? fitted : undefined;
  const stateOf = ({ isHomologous }: Bin, at: number): TargetState => {
    if (verdict !== 'called') return verdict;
    if (isHomologous) return 'homologous';
    return called && wouldShowLoss(called, at) ? 'assessed' : 'uneven';
  };
  const rows = bins.flatMap((bin, at) => {
    const { chrom, start, end, gene, transcript, exon, inheritedAs } = bin;
    // A woman has no Y, so it is no gap in her test.
    if (fitted ? fitted.ploidy[at] === 0 : inheritedAs === 'Y' && own.sex === 'female') return [];
    const reads = own.counts[at]!;
    const expected = called?.expected[at] ?? 0;
    const figures = {
      reads,
      expected: called ? Math.round(expected) : null,
      ratio: rounded(expected >= 1 ? reads / expected : null),
      spread: rounded(called && expected >= 1 ? spreadOf(called, at) : null),
    };
    return { chrom, start, end, gene, transcript, exon, ...figures, state: stateOf(bin, at) };
  });
  const summary = {
    verdict,
    references: fitted?.references.length ?? references.length,
    targets: rows.length,
    not_assessed: rows.filter(({ state }) => state !== 'assessed').length,
    dominant_genes: dominantGenes(bins),
  };
  return { calls: fitted ? callSample(bins, fitted) : [], rows, summary };
}
