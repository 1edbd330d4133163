import { readStructureOf } from '../../core/analysis/preprocessing.js';
import type { ReadProfile } from '../../core/analysis/qc.js';
import { isDuplex } from '../../core/analysis/read-structure.js';
import type { Interval } from '../../genomics/intervals.js';
import { FamilyStats } from '../../genomics/umi/family-stats.js';
import { hasConsensusReads } from '../align/consensus.js';
import type { AnalysisJob, JobContext } from '../job.js';

export async function familyStatsFor(
  job: AnalysisJob,
  targets: readonly Interval[],
  context: JobContext,
): Promise<FamilyStats | undefined> {
  if (!(await hasConsensusReads(job, context))) return undefined;
  return new FamilyStats(targets, isDuplex(readStructureOf(job.panel.preprocessing)));
}

/** A consensus's qualities say nothing of the sequencer. Insert sizes are those of the molecules, as always. */
export function profileAsSequenced(
  stored: ReadProfile,
  sequenced: ReadProfile | null | undefined,
): ReadProfile {
  const { median_insert_size, insert_size_histogram } = stored;
  return { ...(sequenced ?? stored), median_insert_size, insert_size_histogram };
}
