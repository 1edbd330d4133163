import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { openGenome } from '../../src/genomics/genome.js';
import { adoptAlignment } from '../../src/pipeline/align/adopt.js';
import type { AnalysisJob, JobContext } from '../../src/pipeline/job.js';
import { runPipe, runProgram } from '../../src/pipeline/programs/run.js';
import { openAlignments } from '../../src/pipeline/reads/alignments.js';
import { CRAM_FORMAT, writeCram } from '../../src/pipeline/reads/cram.js';
import { localFile } from '../../src/pipeline/reads/ranged-file.js';
import { keptFasta } from '../../src/pipeline/references/indexes.js';
import { readCase } from '../accuracy/workspace.js';
import { cpuMsSoFar, duration } from '../performance/measure.js';

const CASE = 'na12878_chr20_10m';
/** Of the real reads. Each copy lies on a contig of its own, so that none helps to compress another. */
const COPIES = [1, 10];
const SITES = 3;
const TAGS = 'store_md=1,store_nm=1';
const FORMATS = {
  'BAM, level 2': 'bam,level=2',
  'CRAM, as Varya writes it': CRAM_FORMAT,
  'The same with slices of 10,000 reads': `cram,version=3.0,level=1,${TAGS}`,
  "CRAM 3.0, samtools' default": `cram,version=3.0,${TAGS}`,
  'CRAM 3.1': `cram,version=3.1,${TAGS}`,
  'CRAM with no reference': `${CRAM_FORMAT},no_ref=1`,
};

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const samtools = (...args: string[]) => runProgram(['samtools', ...args]);

async function cpuOf(work: () => Promise<unknown>): Promise<string> {
  const before = cpuMsSoFar(process.pid);
  await work();
  return duration(cpuMsSoFar(process.pid) - before);
}

function newFolder(...path: string[]): string {
  mkdirSync(join(...path), { recursive: true });
  return join(...path);
}

const bytesIn = (folder: string) =>
  readdirSync(folder).reduce((sum, name) => sum + lstatSync(join(folder, name)).size, 0);

/** A sorted BAM with its duplicates marked, and its reference. */
async function copied(folder: string, records: string[], copies: number) {
  const [, ...lines] = readFileSync(join(readCase(CASE), 'ref.fa'), 'utf8').split('\n');
  const bases = lines.join('');
  const contigs = Array.from({ length: copies }, (_, at) => `copy${at}`);
  const text = contigs.map((name) => `>${name}\n${bases}\n`).join('');
  const fasta = await keptFasta('copies', async (path) => writeFileSync(path, text), { home: folder });
  function* sam() {
    yield '@HD\tVN:1.6\tSO:coordinate\n@RG\tID:a\tSM:a\n';
    for (const name of contigs) yield `@SQ\tSN:${name}\tLN:${bases.length}\n`;
    for (const name of contigs)
      yield records.map((line) => `${line.replace(/^([^\t]*\t[^\t]*\t)[^\t]*/, `$1${name}`)}\n`).join('');
  }
  const bam = join(folder, 'given.bam');
  await runProgram(['samtools', 'view', '-O', 'bam,level=2', '-o', bam, '-'], { input: sam() });
  return { fasta, bam, length: bases.length };
}

async function compareImport(
  folder: string,
  { fasta, bam }: { fasta: string; bam: string },
): Promise<string> {
  const [resultFolder, scratchFolder] = [newFolder(folder, 'result'), newFolder(folder, 'scratch')];
  const context = { resultFolder, scratchFolder, log() {}, onStage() {} } as unknown as JobContext;
  const job = {
    sample: { name: 'a' },
    method: 'zond',
    threads: 1,
    panel: { preprocessing: {} },
  } as AnalysisJob;
  const genome = await openGenome(fasta);
  const file = { path: bam, name: 'given.bam', sha256: '' };
  const ours = await cpuOf(async () => {
    await adoptAlignment(job, file, { fasta, genome, targets: [], primers: null }, context);
    await writeCram(resultFolder, { fasta, sample: 'a', threads: 1, scratchFolder }, {});
  });
  genome.close();
  printRow('Import, to the stored CRAM', ours, megabytes(bytesIn(resultFolder) + bytesIn(scratchFolder)));

  const peerFolder = newFolder(folder, 'peer');
  const sorted = join(peerFolder, 'sorted.bam');
  const peer = await cpuOf(async () => {
    await samtools('sort', '-O', 'bam,level=2', '--write-index', '-o', sorted, bam);
    await samtools('view', '-C', '-T', fasta, '--write-index', '-o', join(peerFolder, 'reads.cram'), sorted);
  });
  printRow('`samtools sort`, then `view -C`', peer, megabytes(bytesIn(peerFolder)));
  return resultFolder;
}

async function measureRanges(folder: string, fasta: string, length: number): Promise<void> {
  const windows = Array.from({ length: SITES }, (_, at) => {
    const start = Math.round(((at + 0.5) * length) / SITES);
    return { chrom: 'copy0', start, end: start + 1 };
  });
  for (const [format, index] of Object.entries({ cram: 'crai', bam: 'bai' })) {
    let fetched = 0;
    const counted = async (path: string) => {
      const file = await localFile(path);
      return {
        ...file,
        open: (start: number, end: number) => ((fetched += end - start), file.open(start, end)),
      };
    };
    const path = join(folder, `reads.${format}`);
    const files = { reads: await counted(path), index: await counted(`${path}.${index}`) };
    const cpu = await cpuOf(async () =>
      buffer((await openAlignments({ ...files, fasta: format === 'cram' ? fasta : undefined }))(windows)),
    );
    printRow(
      `${SITES} places of the ${format}`,
      cpu,
      `${megabytes(fetched)} of ${megabytes(files.reads.size)}`,
    );
  }
}

export async function measureReads(top: string): Promise<void> {
  const reads = readCase(CASE);
  const fastq = readdirSync(reads).filter((name) => name.endsWith('.fastq.gz'));
  const inputs = ['ref.fa', ...fastq].map((name) => join(reads, name));
  const aligned = await runPipe([
    ['minimap2', '-ax', 'sr', '-t', '1', '-R', '@RG\\tID:a', ...inputs],
    ['samblaster', '--quiet'],
    ['samtools', 'sort', '-u', '-T', join(top, 'sort'), '-'],
    ['samtools', 'view', '-F', '4', '-'],
  ]);
  const records = aligned.trimEnd().split('\n');
  for (const copies of COPIES) {
    const folder = newFolder(top, String(copies));
    const given = await copied(folder, records, copies);
    console.log(`\n${records.length * copies} reads: work, CPU, bytes written or fetched`);
    for (const [name, format] of copies > 1 ? Object.entries(FORMATS) : []) {
      const output = join(folder, 'output');
      const cpu = await cpuOf(() =>
        samtools('view', '-T', given.fasta, '-O', format, '-o', output, given.bam),
      );
      printRow(name, cpu, megabytes(statSync(output).size));
    }
    await measureRanges(await compareImport(folder, given), given.fasta, given.length);
  }
}
