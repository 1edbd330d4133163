import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Sex } from '../../core/analysis/kinds.js';
import type { CoverageSummary } from '../../core/analysis/qc.js';
import type { Genome } from '../../genomics/genome.js';
import { countBases, type Interval } from '../../genomics/intervals.js';
import type { Coverage } from '../../genomics/quality/coverage.js';
import { isOnY, type CoveragePlan } from '../../genomics/quality/coverage-plan.js';
import type { AnalysisJob, JobContext } from '../job.js';
import { pathogenicIn } from './pathogenic.js';
import { writeCoverageTable } from './tables.js';

export interface MeasuredCoverage {
  coverage: Coverage;
  plan: CoveragePlan;
  genome: Genome;
  inferredSex: Sex;
}

/** Writes the four coverage tables and sums them up. */
export async function writeCoverage(
  job: AnalysisJob,
  { resultFolder }: JobContext,
  { coverage, plan, genome, inferredSex }: MeasuredCoverage,
): Promise<CoverageSummary> {
  // Only by her declared sex: a man whose Y failed to be captured would be inferred female too.
  const lacksY = job.sample.sex === 'female' && inferredSex !== 'male';
  const isExpected = (interval: Interval) => !(lacksY && isOnY(interval));
  const ranks = new Map(genome.contigs.map(({ name }, rank) => [name, rank]));
  const found = coverage
    .gaps()
    .filter(isExpected)
    .sort((a, b) => ranks.get(a.chrom)! - ranks.get(b.chrom)! || a.start - b.start);
  const pathogenic = await pathogenicIn(found, job.reference);
  const gaps = found.map((gap, index): CoverageRow<'gaps'> => {
    const known = pathogenic?.[index];
    return Object.assign(gap, {
      pathogenic_count: known?.size ?? null,
      pathogenic: [...(known ?? [])].join('&') || null,
    });
  });

  await writeCoverageTable(resultFolder, 'targets', coverage.targetRows());
  await writeCoverageTable(resultFolder, 'genes', coverage.geneRows());
  await writeCoverageTable(resultFolder, 'exons', coverage.exonRows());
  await writeCoverageTable(resultFolder, 'gaps', gaps);
  return {
    min_depth: job.panel.minDepth,
    genes: new Set(plan.transcripts.map(({ gene }) => gene)).size,
    missing_genes: plan.missingGenes,
    required_bases: countBases(coverage.required.filter(isExpected)),
    gaps: gaps.length,
    gap_bases: countBases(gaps),
    pathogenic_in_gaps: pathogenic && new Set(pathogenic.flatMap((known) => [...known])).size,
  };
}
