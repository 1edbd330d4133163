import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Qc } from '../core/analysis/qc.js';
import type { Call } from '../core/variants/variant.js';
import { formatBed } from '../genomics/formats/bed.js';
import type { Genome } from '../genomics/genome.js';
import { adoptAlignment } from './align/adopt.js';
import { alignLanes } from './align/align.js';
import { openLanes } from './align/lanes.js';
import { callVariants, type CallingFacts } from './call/call.js';
import { chooseCallers, type CallerName } from './callers/registry.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from './job.js';
import { placePanel, type PlacedPanel } from './panel.js';
import { requireFitPrograms } from './programs/versions.js';
import { measureQuality } from './qc/measure.js';
import { inferSex } from './qc/sex.js';
import { prepareFasta } from './references/indexes.js';
import { withSteps } from './steps/open.js';
import { once } from './steps/steps.js';

/** From FASTQ, BAM or CRAM to reads.bam, calls.vcf.gz and their quality. Whatever can be checked cheaply is checked first. */
export async function analyseReads(
  job: AnalysisJob,
  genome: Genome,
  outer: JobContext,
): Promise<{ qc: Qc; started: string }> {
  const ownStart = new Date().toISOString();
  const { input } = job;
  const callers = chooseCallers(job);
  const regions = await placePanel(job, genome, outer);
  const lanes = input.kind === 'fastq' ? await openLanes(job, input.readSets) : [];
  const context = await withSteps(job, await requireFitPrograms(outer.signal), outer);
  const started = await once({ name: 'start' }, context, () => Promise.resolve(ownStart));
  const fasta = await prepareFasta(job.reference, context);
  const primers = regions.primers && join(context.scratchFolder, 'primers.bed');
  if (primers) await writeFile(primers, formatBed(regions.primers ?? []));

  const { targets } = regions;
  const alignment = await once({ name: 'align', title: 'alignment' }, context, (context) =>
    input.kind === 'fastq'
      ? alignLanes(job, lanes, { contigs: genome.contigs, targets, primers }, context)
      : adoptAlignment(job, input.file, { fasta, genome, targets, primers }, context),
  );
  const calling = await callReads(job, { ...regions, fasta, genome }, callers, context);
  context.onStage('qc');
  const qc = await once({ name: 'qc', title: 'quality and coverage' }, context, (context) =>
    measureQuality(job, context, { ...alignment, ...calling, fasta }),
  );
  return { qc, started };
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
  return once({ name: 'call', title: 'calling' }, context, (context) => {
    const sexShownBy = async (calls: Call[]) =>
      (await inferSex({ bam, calls, targets, genome, type: job.type }, context)).sex;
    return callVariants(job, panel, { callers, sexShownBy }, context);
  });
}
