import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Call } from '../core/variants/variant.js';
import { sexToCallBy } from '../genomics/calling/ploidy.js';
import { formatBed } from '../genomics/formats/bed.js';
import type { Genome } from '../genomics/genome.js';
import { adoptAlignment } from './align/adopt.js';
import { alignLanes, type AlignmentFacts } from './align/align.js';
import { openLanes } from './align/lanes.js';
import { callVariants, type CallingFacts } from './call/call.js';
import { chooseCallers } from './callers/registry.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from './job.js';
import { placePanel } from './panel.js';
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
  const fasta = await prepareFasta(job.reference, context);
  const primers = regions.primers && join(context.scratchFolder, 'primers.bed');
  if (primers) await writeFile(primers, formatBed(regions.primers ?? []));

  const alignment =
    input.kind === 'fastq'
      ? await alignLanes(job, lanes, { contigs: genome.contigs, primers }, context)
      : await adoptAlignment(job, input.file, { fasta, genome, targets: regions.targets, primers }, context);

  context.onStage('call');
  const chooseSex = async (calls: Call[]) => {
    const bam = join(context.resultFolder, RESULT_FILES.reads);
    const inferred = await inferSex(
      { bam, calls, targets: regions.targets, genome, type: job.type },
      context,
    );
    const sex = sexToCallBy(job.sample.sex, inferred.sex);
    context.log(
      `Sex: declared ${job.sample.sex}, inferred ${inferred.sex}; X and Y are called as for ${sex}.`,
    );
    return sex;
  };
  const calling = await callVariants(job, { ...regions, fasta, genome }, { callers, chooseSex }, context);
  return { ...alignment, ...calling, fasta };
}
