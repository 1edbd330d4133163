// Opening a BAM or CRAM that a person gave.
import { open, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError, VaryaError } from '../../core/errors.js';
import type { Genome } from '../../genomics/genome.js';
import type { Interval } from '../../genomics/intervals.js';
import { runProgram, type RunOptions, type Command } from '../programs/run.js';
import { field, headerOf, headerText, isContigLine, withoutField } from '../reads/sam-header.js';

interface Expected {
  fasta: string;
  genome: Genome;
  targets: Interval[];
}

/** What samtools cannot read is the person's file at fault, not the program. */
export async function reading<Result>(file: { name: string }, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof VaryaError) || error.key !== 'programs:failed') throw error;
    throw new InputError('pipeline:alignment.unreadable', { file: file.name, text: error.params.text ?? '' });
  }
}

function checkHeader(header: string[], file: string, { genome, targets }: Expected): void {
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

async function isCram(path: string): Promise<boolean> {
  const handle = await open(path);
  const { buffer } = await handle.read({ buffer: Buffer.alloc(4) }).finally(() => handle.close());
  return buffer.toString('latin1') === 'CRAM';
}

/** A CRAM finds its sequences by checksum in this folder, whatever they are called, and never on the network. */
async function sequenceCache(header: string[], genome: Genome, folder: string): Promise<void> {
  for (const line of header.filter((each) => each.startsWith('@SQ'))) {
    const name = field(line, 'SN') ?? '';
    const checksum = field(line, 'M5') ?? '';
    const contig = genome.contig(name);
    if (contig && contig.name !== name && /^[0-9a-f]{32}$/.test(checksum))
      await writeFile(join(folder, checksum), genome.bases(contig.name, 0, contig.length));
  }
}

export interface GivenAlignment {
  header: string[];
  /** A pipe that gives its reads as a BAM without compression. */
  decoding: Command[];
  /** For that pipe. */
  options: RunOptions;
}

const hasWebAddress = (line: string) => /^(?!file:)[\w+.-]+:/.test(field(line, 'UR') ?? '');

/** Refuses a file that is cut short or of another genome. */
export async function openAlignment(
  file: { path: string; name: string },
  expected: Expected,
  scratchFolder: string,
  given: RunOptions,
): Promise<GivenAlignment> {
  const options = { ...given, cwd: scratchFolder, env: { REF_PATH: './%s', REF_CACHE: './%s' } };
  const path = resolve(file.path);
  const header = await reading(file, headerOf(path, options));
  checkHeader(header, file.name, expected);
  await reading(file, runProgram(['samtools', 'quickcheck', path], options));
  const view = ['samtools', 'view', '--no-PG', '-u', '-T', expected.fasta] as const;
  if (!(await isCram(path))) return { header, decoding: [[...view, path]], options };
  await sequenceCache(header, expected.genome, scratchFolder);
  if (!header.some(hasWebAddress)) return { header, decoding: [[...view, path]], options };

  // For a contig that the reference lacks, samtools would go to the address in the header.
  const local = 'local-header.sam';
  const lines = header.map((line) => (isContigLine(line) ? withoutField(line, 'UR') : line));
  await writeFile(join(scratchFolder, local), headerText(lines));
  const reheader: Command = ['samtools', 'reheader', '--no-PG', local, path];
  return { header, decoding: [reheader, [...view, '-']], options };
}
