import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Sex } from '../../core/analysis/kinds.js';
import type { CoverageSummary } from '../../core/analysis/qc.js';
import type { Genome } from '../../genomics/genome.js';
import { countBases } from '../../genomics/intervals.js';
import { isOnY, type CoveragePlan } from '../../genomics/quality/coverage-plan.js';
import { type Coverage, type Gap } from '../../genomics/quality/coverage.js';
import type { DepthBySex } from '../../genomics/quality/target-depth.js';
import { hasClinvar } from '../../genomics/sources/pathogenic-sites.js';
import type { AnalysisJob, JobContext } from '../job.js';
import { keep } from '../sex/kept.js';
import { pathogenicIn } from './pathogenic.js';
import { writeCoverageTable, writeCoverageBatches } from './tables.js';

export interface MeasuredCoverage {
  coverage: Coverage;
  plan: CoveragePlan;
  genome: Genome;
  inferredSex: Sex;
  depth: DepthBySex;
}

/** Only by her declared sex: a man whose Y failed to be captured would be inferred female too. */
export const lacksY = (declared: Sex, inferred: Sex): boolean => declared === 'female' && inferred !== 'male';

type GapFigures = Pick<CoverageSummary, 'gaps' | 'gap_bases' | 'pathogenic_in_gaps'>;
type GapRows = CoverageRow<'gaps'>[];

/** Writes the table of gaps, which come in the genome's order, and sums it up. */
export async function writeGaps(
  folder: string,
  batches: AsyncIterable<GapRows> | Iterable<GapRows>,
  hasKnownVariants: boolean,
): Promise<GapFigures> {
  const totals = { gaps: 0, gap_bases: 0 };
  const known = new Set<string>();
  let reached = { chrom: '', end: 0 };
  async function* counted(): AsyncIterable<GapRows> {
    for await (const gaps of batches) {
      for (const { chrom, start, end, pathogenic } of gaps) {
        // Two genes' gaps may share bases, which count once.
        const from = chrom === reached.chrom ? Math.max(start, reached.end) : start;
        reached = { chrom, end: Math.max(from, end) };
        totals.gap_bases += reached.end - from;
        for (const variant of pathogenic?.split('&') ?? []) known.add(variant);
      }
      totals.gaps += gaps.length;
      yield gaps;
    }
  }
  await writeCoverageBatches(folder, 'gaps', counted());
  return { ...totals, pathogenic_in_gaps: hasKnownVariants ? known.size : null };
}

async function withPathogenic(gaps: Gap[], { reference }: AnalysisJob): Promise<GapRows> {
  const pathogenic = await pathogenicIn(gaps, reference);
  return gaps.map((gap, index) => {
    const known = pathogenic?.[index];
    return Object.assign(gap, {
      pathogenic_count: known?.size ?? null,
      pathogenic: [...(known ?? [])].join('&') || null,
    });
  });
}

/** Writes the four coverage tables and sums them up. */
export async function writeCoverage(
  job: AnalysisJob,
  { resultFolder }: JobContext,
  { coverage, plan, genome, inferredSex, depth }: MeasuredCoverage,
): Promise<CoverageSummary> {
  const hasY = !lacksY(job.sample.sex, inferredSex);
  const gapsOnY: GapRows = [];
  async function* listedGaps(): AsyncIterable<GapRows> {
    for (const batch of coverage.gaps(genome)) {
      const gaps = await withPathogenic(batch, job);
      gapsOnY.push(...gaps.filter(isOnY));
      yield gaps.filter((gap) => hasY || !isOnY(gap));
    }
  }
  const gapFigures = await writeGaps(resultFolder, listedGaps(), hasClinvar(job.reference));
  const requiredBases = {
    withY: countBases(coverage.required),
    withoutY: countBases(coverage.required.filter((interval) => !isOnY(interval))),
  };
  await keep(resultFolder, 'coverage', { gapsOnY, requiredBases, depth });

  await writeCoverageTable(resultFolder, 'targets', coverage.targetRows());
  await writeCoverageTable(resultFolder, 'genes', coverage.geneRows());
  await writeCoverageTable(resultFolder, 'exons', coverage.exonRows());
  return {
    min_depth: job.panel.minDepth,
    genes: new Set(plan.transcripts.map(({ gene }) => gene)).size,
    missing_genes: plan.missingGenes,
    required_bases: hasY ? requiredBases.withY : requiredBases.withoutY,
    ...gapFigures,
  };
}
