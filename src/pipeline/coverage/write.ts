import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Sex } from '../../core/analysis/kinds.js';
import type { CoverageSummary } from '../../core/analysis/qc.js';
import type { Genome } from '../../genomics/genome.js';
import { countBases, inGenomeOrder } from '../../genomics/intervals.js';
import { isOnY, type CoveragePlan } from '../../genomics/quality/coverage-plan.js';
import type { Coverage } from '../../genomics/quality/coverage.js';
import type { DepthBySex } from '../../genomics/quality/target-depth.js';
import type { AnalysisJob, JobContext } from '../job.js';
import { keep } from '../sex/kept.js';
import { pathogenicIn } from './pathogenic.js';
import { writeCoverageTable } from './tables.js';

export interface MeasuredCoverage {
  coverage: Coverage;
  plan: CoveragePlan;
  genome: Genome;
  inferredSex: Sex;
  depth: DepthBySex;
}

/** Only by her declared sex: a man whose Y failed to be captured would be inferred female too. */
export const lacksY = (declared: Sex, inferred: Sex): boolean => declared === 'female' && inferred !== 'male';

export function gapFigures(
  gaps: CoverageRow<'gaps'>[],
  hasClinvar: boolean,
): Pick<CoverageSummary, 'gaps' | 'gap_bases' | 'pathogenic_in_gaps'> {
  const known = new Set(gaps.flatMap(({ pathogenic }) => pathogenic?.split('&') ?? []));
  return {
    gaps: gaps.length,
    gap_bases: countBases(gaps),
    pathogenic_in_gaps: hasClinvar ? known.size : null,
  };
}

/** Writes the four coverage tables and sums them up. */
export async function writeCoverage(
  job: AnalysisJob,
  { resultFolder }: JobContext,
  { coverage, plan, genome, inferredSex, depth }: MeasuredCoverage,
): Promise<CoverageSummary> {
  const found = inGenomeOrder([...coverage.gaps()], genome);
  const pathogenic = await pathogenicIn(found, job.reference);
  const all = found.map((gap, index): CoverageRow<'gaps'> => {
    const known = pathogenic?.[index];
    return Object.assign(gap, {
      pathogenic_count: known?.size ?? null,
      pathogenic: [...(known ?? [])].join('&') || null,
    });
  });
  const requiredBases = {
    withY: countBases(coverage.required),
    withoutY: countBases(coverage.required.filter((interval) => !isOnY(interval))),
  };
  await keep(resultFolder, 'coverage', { gapsOnY: all.filter(isOnY), requiredBases, depth });
  const hasY = !lacksY(job.sample.sex, inferredSex);
  const gaps = all.filter((gap) => hasY || !isOnY(gap));

  await writeCoverageTable(resultFolder, 'targets', coverage.targetRows());
  await writeCoverageTable(resultFolder, 'genes', coverage.geneRows());
  await writeCoverageTable(resultFolder, 'exons', coverage.exonRows());
  await writeCoverageTable(resultFolder, 'gaps', gaps);
  return {
    min_depth: job.panel.minDepth,
    genes: new Set(plan.transcripts.map(({ gene }) => gene)).size,
    missing_genes: plan.missingGenes,
    required_bases: hasY ? requiredBases.withY : requiredBases.withoutY,
    ...gapFigures(gaps, pathogenic !== null),
  };
}
