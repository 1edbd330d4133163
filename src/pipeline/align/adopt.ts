import { open, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hasUmis, wantsConsensus } from '../../core/analysis/preprocessing.js';
import { InputError, VaryaError } from '../../core/errors.js';
import type { Genome } from '../../genomics/genome.js';
import type { Interval } from '../../genomics/intervals.js';
import { holdsConsensus } from '../../genomics/umi/tagged-reads.js';
import { RESULT_FILES, type AnalysisJob, type InputFile, type JobContext } from '../job.js';
import { runPipe, runProgram, type Command, type RunOptions } from '../programs/run.js';
import { samSampleName, type AlignmentFacts } from './align.js';
import { finishingCommands } from './commands.js';
import { buildConsensus } from './consensus.js';

export interface AdoptionSettings {
  fasta: string;
  genome: Genome;
  targets: Interval[];
  primers: string | null;
}

const DUPLICATE_FLAG = '1024';
const field = (line: string, tag: string) =>
  line
    .split('\t')
    .find((each) => each.startsWith(`${tag}:`))
    ?.slice(3);

/** What samtools cannot read is the person's file at fault, not the program. */
async function reading<Result>(file: InputFile, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof VaryaError) || error.key !== 'programs:failed') throw error;
    throw new InputError('pipeline:alignment.unreadable', { file: file.name, text: error.params.text ?? '' });
  }
}

function checkHeader(header: string[], file: string, { genome, targets }: AdoptionSettings): void {
  const present = new Set<string>();
  const contigLines = header.filter((line) => line.startsWith('@SQ'));
  if (contigLines.length === 0) throw new InputError('pipeline:alignment.unaligned', { file });
  for (const line of contigLines) {
    // Decoys and alternate loci that the reference lacks do no harm: nothing is called on them.
    const contig = genome.contig(field(line, 'SN') ?? '');
    if (!contig) continue;
    const length = Number(field(line, 'LN'));
    if (length !== contig.length)
      throw new InputError('pipeline:alignment.otherGenome', {
        file,
        contig: contig.name,
        length,
        expected: contig.length,
      });
    present.add(contig.name);
  }
  const absent = targets.find(({ chrom }) => !present.has(chrom));
  if (absent) throw new InputError('pipeline:alignment.noContig', { file, contig: absent.chrom });
  const samples = new Set(
    header.flatMap((line) => (line.startsWith('@RG') ? (field(line, 'SM') ?? []) : [])),
  );
  if (samples.size > 1)
    throw new InputError('pipeline:alignment.severalSamples', {
      file,
      samples: [...samples].slice(0, 10).join(', '),
    });
}

/** Contigs as the reference spells them, and the sample under its name here. */
function respelt(header: string[], genome: Genome, sample: string): string {
  const withField = (line: string, tag: string, value: string) =>
    [...line.split('\t').filter((each) => !each.startsWith(`${tag}:`)), `${tag}:${value}`].join('\t');
  const lines = header.map((line) => {
    if (line.startsWith('@RG')) return withField(line, 'SM', samSampleName(sample));
    const name = line.startsWith('@SQ') && genome.contig(field(line, 'SN') ?? '')?.name;
    return name ? line.replace(/\tSN:[^\t]*/, () => `\tSN:${name}`) : line;
  });
  return `${lines.join('\n')}\n`;
}

async function isCram(path: string): Promise<boolean> {
  const handle = await open(path);
  const { buffer } = await handle.read({ buffer: Buffer.alloc(4) }).finally(() => handle.close());
  return buffer.toString('latin1') === 'CRAM';
}

/** A CRAM finds its sequences by checksum in this folder, whatever they are called, and never on the network. */
async function sequenceCache(header: string[], { genome }: AdoptionSettings, folder: string): Promise<void> {
  for (const line of header.filter((each) => each.startsWith('@SQ'))) {
    const name = field(line, 'SN') ?? '';
    const checksum = field(line, 'M5') ?? '';
    const contig = genome.contig(name);
    if (contig && contig.name !== name && /^[0-9a-f]{32}$/.test(checksum))
      await writeFile(join(folder, checksum), genome.bases(contig.name, 0, contig.length));
  }
}

/**
 * Makes reads.bam from a BAM or CRAM, keeping its alignments. Primers are clipped from amplicons; duplicates
 * are merged by their UMIs, or else marked unless some already are.
 */
export async function adoptAlignment(
  job: AnalysisJob,
  file: InputFile,
  settings: AdoptionSettings,
  context: JobContext,
): Promise<AlignmentFacts> {
  const { scratchFolder } = context;
  const { fasta, genome, primers } = settings;
  const { threads } = job;
  const options: RunOptions = {
    ...context,
    cwd: scratchFolder,
    env: { REF_PATH: './%s', REF_CACHE: './%s' },
  };
  const headerOf = async (path: string) =>
    (await runProgram(['samtools', 'view', '--no-PG', '-H', path], options)).split('\n').filter(Boolean);
  const path = resolve(file.path);
  const header = await reading(file, headerOf(path));
  checkHeader(header, file.name, settings);
  await reading(file, runProgram(['samtools', 'quickcheck', path], options));
  context.onStage('align');
  context.log(`Taking the alignments of ${file.name} as they are.`);

  if (await isCram(path)) await sequenceCache(header, settings, scratchFolder);
  const decoded = 'decoded.bam';
  const renamed = 'renamed.bam';
  const headerFile = 'header.sam';
  // A mark by position would throw away nearly all reads of an amplicon.
  const hasUmi = hasUmis(job.panel.preprocessing);
  const unmark = job.method === 'ampl' && !hasUmi ? ['--remove-flags', DUPLICATE_FLAG] : [];
  await reading(
    file,
    runProgram(['samtools', 'view', '-1', '-T', fasta, ...unmark, '-o', decoded, path], options),
  );
  await writeFile(join(scratchFolder, headerFile), respelt(await headerOf(decoded), genome, job.sample.name));
  await runProgram(['samtools', 'reheader', '--no-PG', headerFile, decoded], {
    ...options,
    outputFile: join(scratchFolder, renamed),
  });
  await rm(join(scratchFolder, decoded));

  const hasAny = async (...filter: string[]) =>
    Number(await runProgram(['samtools', 'view', '-c', ...filter, renamed], options)) > 0;
  const isMerged = hasUmi && (await holdsConsensus({ path: join(scratchFolder, renamed), name: file.name }));
  const isMarked = isMerged || (await hasAny('-f', DUPLICATE_FLAG));
  const isTagged = hasUmi && !isMerged && (await hasAny('-d', 'RX'));
  if (hasUmi && !isMarked && !isTagged) throw new InputError('pipeline:alignment.noUmi', { file: file.name });
  const readGroup = [
    '-r',
    'ID:imported',
    '-r',
    `SM:${samSampleName(job.sample.name).replaceAll('\\', '\\\\')}`,
  ];
  const source: Command = [
    'samtools',
    'addreplacerg',
    '-u',
    '-w',
    '-m',
    'orphan_only',
    ...readGroup,
    renamed,
  ];
  const collate: Command = ['samtools', 'collate', '-u', '-O', '-', 'collate'];
  const finishing = { scratchFolder, primers, threads, bam: join(context.resultFolder, RESULT_FILES.reads) };
  if (wantsConsensus(job.panel.preprocessing) && !isMerged) {
    if (isTagged) {
      const reads = { commands: [source, collate], options, file: file.name };
      const sequenced = await buildConsensus(job, reads, finishing, context);
      return { inputReads: null, duplicatesMarked: true, sequenced };
    }
    context.log('The reads have no RX tags, so their duplicate marks are used and no consensus is built.');
  }
  const duplicates = isMarked ? null : hasUmi ? 'umi' : job.method === 'ampl' ? null : 'position';
  const inPairs = primers || duplicates ? [collate] : [];
  await runPipe([source, ...inPairs, ...finishingCommands({ ...finishing, duplicates })], options);
  return { inputReads: null, duplicatesMarked: isMarked || duplicates !== null };
}
