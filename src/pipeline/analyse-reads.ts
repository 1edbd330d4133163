import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call } from '../core/variants/variant.js';
import { formatBed } from '../genomics/formats/bed.js';
import type { Genome } from '../genomics/genome.js';
import { adoptAlignment } from './align/adopt.js';
import { alignLanes, type AlignmentFacts } from './align/align.js';
import { openLanes } from './align/lanes.js';
import { callVariants, type CallingFacts } from './call/call.js';
import { chooseCallers, type CallerName } from './callers/registry.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from './job.js';
import { placePanel, type PlacedPanel } from './panel.js';
import { requireFitPrograms } from './programs/versions.js';
import { inferSex } from './qc/sex.js';
import { prepareFasta } from './references/indexes.js';

export type ReadFacts = AlignmentFacts & CallingFacts & { fasta: string };

/** From FASTQ, BAM or CRAM to reads.bam and calls.vcf.gz. Whatever can be checked cheaply is checked first. */
export async function analyseReads(
  job: AnalysisJob,
  genome: Genome,
  context: JobContext,
): Promise<ReadFacts> {
  const { input } = job;
  const callers = chooseCallers(job);
  const regions = await placePanel(job, genome, context);
  const lanes = input.kind === 'fastq' ? await openLanes(job, input.readSets) : [];
  await requireFitPrograms(context.signal);
  const fasta = await prepareFasta(job.reference, context);
  const primers = regions.primers && join(context.scratchFolder, 'primers.bed');
  if (primers) await writeFile(primers, formatBed(regions.primers ?? []));

  const alignment =
    input.kind === 'fastq'
      ? await alignLanes(job, lanes, { contigs: genome.contigs, targets: regions.targets, primers }, context)
      : await adoptAlignment(job, input.file, { fasta, genome, targets: regions.targets, primers }, context);

  const calling = await callReads(job, { ...regions, fasta, genome }, callers, context);
  return { ...alignment, ...calling, fasta };
}

/** From reads.bam to calls.vcf.gz. */
export function callReads(
  job: AnalysisJob,
  panel: PlacedPanel,
  callers: CallerName[],
  context: JobContext,
): Promise<CallingFacts> {
  context.onStage('call');
  const { targets, genome } = panel;
  const bam = join(context.resultFolder, RESULT_FILES.reads);
  const sexShownBy = async (calls: Call[]) =>
    (await inferSex({ bam, calls, targets, genome, type: job.type }, context)).sex;
  return callVariants(job, panel, { callers, sexShownBy }, context);
}
