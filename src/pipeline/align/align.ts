import { join } from 'node:path';
import { hasUmis, wantsConsensus } from '../../core/analysis/preprocessing.js';
import type { ReadProfile } from '../../core/analysis/qc.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Contig } from '../../genomics/genome.js';
import { countBases, intersectIntervals, type Interval } from '../../genomics/intervals.js';
import { RESULT_FILES, type AnalysisJob, type JobContext, PORTION_READS } from '../job.js';
import { PROFILE_SETTINGS } from '../profiles.js';
import { runPipe, streamPipe } from '../programs/run.js';
import { maskOf, prepareAlignerIndex, type Aligner } from '../references/indexes.js';
import { ALIGNER_ENVIRONMENT, alignerCommand, finishingCommands } from './commands.js';
import { buildConsensus } from './consensus.js';
import { bytesOfLanes, type Lane } from './lanes.js';
import { requireMemory } from './memory.js';
import { cutLane } from './portions.js';
import { alignScattered, isWorthScattering, type AlignPortion } from './scattered.js';
import { trimmedFastq } from './trim.js';

/** What only the making of reads.bam can tell about it. */
export interface AlignmentFacts {
  /** Reads in the FASTQ files, before any was dropped. */
  inputReads: number | null;
  duplicatesMarked: boolean;
  /** The reads as they were sequenced, where reads.bam has their consensus in their place. */
  sequenced?: ReadProfile;
}

/**
 * bwa learns insert sizes from a batch, and breaks ties by a read's number. So one job too starts it afresh for each
 * portion. minimap2 places a pair by that pair alone, and is spared loading its index again.
 */
const HEEDS_OTHER_READS: Record<Aligner, boolean> = { bwa: true, minimap2: false };

const AT_SIGN = 0x40;
const LINE_FEED = 0x0a;

/** A sample's name as one field of a SAM header. */
export const samSampleName = (name: string): string => plainText(name).trim() || 'sample';

function samHeader(contigs: Contig[], lanes: Lane[], sample: string): string {
  const name = samSampleName(sample);
  return [
    '@HD\tVN:1.6\tSO:unsorted\tGO:query',
    ...contigs.map((contig) => `@SQ\tSN:${contig.name}\tLN:${contig.length}`),
    // One library: copies of a molecule are duplicates on whichever lane they were read.
    ...lanes.map(
      ({ readGroup }) => `@RG\tID:${readGroup}\tSM:${name}\tLB:${name}\tPU:${readGroup}\tPL:ILLUMINA`,
    ),
    '',
  ].join('\n');
}

async function* withoutHeader(sam: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let isInHeader = true;
  let isInLine = false;
  for await (const chunk of sam) {
    let at = 0;
    while (isInHeader && at < chunk.length) {
      isInHeader = isInLine || chunk[at] === AT_SIGN;
      if (!isInHeader) break;
      const lineEnd = chunk.indexOf(LINE_FEED, at);
      isInLine = lineEnd < 0;
      at = isInLine ? chunk.length : lineEnd + 1;
    }
    if (at < chunk.length) yield chunk.subarray(at);
  }
}

/** Trims and aligns the lanes in turn, streaming them into one sorted reads.bam. */
export async function alignLanes(
  job: AnalysisJob,
  lanes: Lane[],
  { contigs, targets, primers }: { contigs: Contig[]; targets: Interval[]; primers: string | null },
  context: JobContext,
): Promise<AlignmentFacts> {
  const { threads, panel } = job;
  const hasUmi = hasUmis(panel.preprocessing);
  const { aligner } = PROFILE_SETTINGS[job.profile];
  await requireMemory(job);
  const mask = await maskOf(job.reference, context, targets);
  const hidden = intersectIntervals(targets, mask);
  if (hidden[0]) {
    const place = `${hidden[0].chrom}:${hidden[0].start + 1}`;
    context.log(
      `${countBases(hidden)} target bases, first at ${place}, lie on false copies in the reference. ` +
        'Their reads go to the true copy, so they are gaps.',
    );
  }
  const index = await prepareAlignerIndex(aligner, job.reference, mask, context);
  context.onStage('align');

  const align: AlignPortion = (portion, context) => {
    context.log(`Aligning ${portion.files.R1.name} with ${aligner} as read group ${portion.readGroup}.`);
    const input = trimmedFastq(portion, panel.preprocessing, context);
    const command = alignerCommand(portion, { aligner, index, threads, hasUmi });
    const options = { ...context, cwd: context.scratchFolder, env: ALIGNER_ENVIRONMENT, input };
    return withoutHeader(streamPipe([command], options));
  };
  const scattered = (await isWorthScattering(lanes, context))
    ? await alignScattered(lanes, align, context)
    : null;
  const portionReads = HEEDS_OTHER_READS[aligner]
    ? (context.keeping?.portionReads ?? PORTION_READS)
    : Infinity;

  async function* sam(): AsyncIterable<Buffer | string> {
    yield samHeader(contigs, lanes, job.sample.name);
    if (scattered) return yield* scattered.records;
    for (const lane of lanes)
      for await (const portion of cutLane(lane, portionReads)) yield* align(portion, context);
  }

  const bam = join(context.resultFolder, RESULT_FILES.reads);
  const inputBytes = await bytesOfLanes(lanes);
  const finishing = { scratchFolder: context.scratchFolder, primers, threads, inputBytes, bam };
  const options = { ...context, input: sam() };
  const inputReads = () => scattered?.reads ?? lanes.reduce((sum, { reads }) => sum + reads, 0);
  if (wantsConsensus(panel.preprocessing)) {
    const reads = { commands: [], options, file: lanes[0]!.files.R1.name };
    const sequenced = await buildConsensus(job, reads, finishing, context);
    return { inputReads: inputReads(), duplicatesMarked: true, sequenced };
  }
  // All reads of an amplicon share their ends, so only a UMI can tell a duplicate.
  const duplicates = hasUmi ? 'umi' : job.method === 'ampl' ? null : 'stream';
  await runPipe(finishingCommands({ ...finishing, duplicates }), options);
  return { inputReads: inputReads(), duplicatesMarked: duplicates !== null };
}
