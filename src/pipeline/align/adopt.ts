import { symlink, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hasUmis, wantsConsensus } from '../../core/analysis/preprocessing.js';
import { InputError } from '../../core/errors.js';
import { readBytes } from '../../genomics/decoding/bytes.js';
import { FLAG } from '../../genomics/formats/bam.js';
import type { Genome } from '../../genomics/genome.js';
import type { Interval } from '../../genomics/intervals.js';
import { isConsensusRead } from '../../genomics/umi/evidence.js';
import { RESULT_FILES, type AnalysisJob, type InputFile, type JobContext } from '../job.js';
import { runPipe, runProgram, streamPipe, type Command } from '../programs/run.js';
import { scanPackedBam } from '../reads/alignments.js';
import { field, headerText, isContigLine, isGroupLine, withField } from '../reads/sam-header.js';
import { samSampleName, type AlignmentFacts } from './align.js';
import { finishingCommands } from './commands.js';
import { buildConsensus } from './consensus.js';
import { openAlignment, reading, type GivenAlignment } from './given-alignment.js';

export interface AdoptionSettings {
  fasta: string;
  genome: Genome;
  targets: Interval[];
  primers: string | null;
}

/** Contigs as the reference spells them, and the sample under its name here. */
function respelt(header: string[], genome: Genome, sample: string): string[] {
  return header.map((line) => {
    if (isGroupLine(line)) return withField(line, 'SM', sample);
    const name = isContigLine(line) && genome.contig(field(line, 'SN') ?? '')?.name;
    return name ? line.replace(/\tSN:[^\t]*/, () => `\tSN:${name}`) : line;
  });
}

/** By the reads themselves, since a header may claim any order. The pass also finds a damaged file. */
async function surveyReads({ header, decoding, options }: GivenAlignment) {
  const found = {
    isSorted: field(header[0] ?? '', 'SO') === 'coordinate',
    hasMarks: false,
    hasUmiTags: false,
    hasUngrouped: !header.some(isGroupLine),
    isConsensus: undefined as boolean | undefined,
  };
  let lastContig = 0;
  let lastStart = -1;
  await scanPackedBam(streamPipe(decoding, options), (read) => {
    const contig = read.contig < 0 ? Infinity : read.contig;
    if (contig < lastContig || (contig === lastContig && read.start < lastStart)) found.isSorted = false;
    lastContig = contig;
    lastStart = read.start;
    found.hasMarks ||= (read.flags & FLAG.duplicate) !== 0;
    found.hasUmiTags ||= read.textTag('RX') !== undefined;
    found.hasUngrouped ||= read.textTag('RG') === undefined;
    found.isConsensus ??= isConsensusRead(read);
  });
  return found;
}

async function isBam(file: InputFile): Promise<boolean> {
  for await (const chunk of readBytes(file)) return chunk.toString('latin1', 0, 4) === 'BAM\x01';
  return false;
}

/** Whether every caller can work with it. A tumour's reads are told from its normal's by the sample's name. */
function isFitHeader(header: string[], genome: Genome, job: AnalysisJob): boolean {
  return header.every((line) => {
    if (isGroupLine(line)) return field(line, 'SM') !== undefined && !job.normal;
    const name = isContigLine(line) ? field(line, 'SN') : undefined;
    return name === undefined || (genome.contig(name)?.name ?? name) === name;
  });
}

/**
 * Makes reads.bam from a BAM or CRAM, keeping its alignments. Primers are clipped from amplicons; duplicates
 * are merged by their UMIs, or else marked unless some already are. A BAM that needs nothing is only linked,
 * and any other file is written once.
 */
export async function adoptAlignment(
  job: AnalysisJob,
  file: InputFile,
  settings: AdoptionSettings,
  context: JobContext,
): Promise<AlignmentFacts> {
  const { scratchFolder } = context;
  const { genome, primers } = settings;
  const given = await openAlignment(file, settings, scratchFolder, context);
  const { header, decoding, options } = given;
  context.onStage('align');
  context.log(`Taking the alignments of ${file.name} as they are.`);
  const found = await reading(file, surveyReads(given));

  const hasUmi = hasUmis(job.panel.preprocessing);
  // A mark by position would throw away nearly all reads of an amplicon.
  const mustUnmark = job.method === 'ampl' && !hasUmi && found.hasMarks;
  const isMerged = hasUmi && found.isConsensus === true;
  const isMarked = isMerged || (found.hasMarks && !mustUnmark);
  const isTagged = hasUmi && !isMerged && found.hasUmiTags;
  if (hasUmi && !isMarked && !isTagged) throw new InputError('pipeline:alignment.noUmi', { file: file.name });

  const sample = samSampleName(job.sample.name);
  const headerFile = 'header.sam';
  await writeFile(join(scratchFolder, headerFile), headerText(respelt(header, genome, sample)));
  const source: Command[] = [...decoding, ['samtools', 'reheader', '--no-PG', headerFile, '-']];
  if (mustUnmark) source.push(['samtools', 'view', '-u', '--remove-flags', String(FLAG.duplicate), '-']);
  if (found.hasUngrouped) {
    const group = ['-r', 'ID:imported', '-r', `SM:${sample.replaceAll('\\', '\\\\')}`];
    source.push(['samtools', 'addreplacerg', '-u', '-w', '-m', 'orphan_only', ...group, '-']);
  }
  const collate: Command = ['samtools', 'collate', '-u', '-O', '-', 'collate'];
  const bam = join(context.resultFolder, RESULT_FILES.reads);
  const { size: inputBytes } = await stat(file.path);
  const finishing = { scratchFolder, primers, threads: job.threads, inputBytes, bam };
  if (wantsConsensus(job.panel.preprocessing) && !isMerged) {
    if (isTagged) {
      const reads = { commands: [...source, collate], options, file: file.name };
      const sequenced = await buildConsensus(job, reads, finishing, context);
      return { inputReads: null, duplicatesMarked: true, sequenced };
    }
    context.log('The reads have no RX tags, so their duplicate marks are used and no consensus is built.');
  }

  const duplicates = isMarked ? null : hasUmi ? 'umi' : job.method === 'ampl' ? null : 'position';
  if (primers || duplicates || !found.isSorted) {
    const inPairs = primers || duplicates ? [collate] : [];
    await runPipe([...source, ...inPairs, ...finishingCommands({ ...finishing, duplicates })], options);
  } else if (mustUnmark || found.hasUngrouped || !isFitHeader(header, genome, job) || !(await isBam(file))) {
    const output = ['-O', 'bam,level=1', '--write-index', '-o', `${bam}##idx##${bam}.bai`];
    await runPipe([...source, ['samtools', 'view', ...output, '-']], options);
  } else {
    await symlink(resolve(file.path), bam);
    await reading(file, runProgram(['samtools', 'index', bam, `${bam}.bai`], options));
  }
  return { inputReads: null, duplicatesMarked: isMarked || duplicates !== null };
}
