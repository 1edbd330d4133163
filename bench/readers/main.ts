// `npm run bench:readers`: the two places where Varya reads a format itself, each beside the library that could.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { BamFile } from '@gmod/bam';
import { parse } from 'csv-parse/sync';
import { execa } from 'execa';
import { decodeBam } from '../../src/genomics/calling/reads.js';
import { readBytes } from '../../src/genomics/decoding/bytes.js';
import { csvOptions, splitCells } from '../../src/genomics/decoding/cells.js';
import { scanBam, type BamRead } from '../../src/genomics/formats/bam.js';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { readCase } from '../accuracy/workspace.js';
import { printCpuTimes, type Works } from '../qc/timing.js';

const RUNS = 5;
/** Of the real reads, which alone are read too quickly to time. */
const COPIES = 10;
const TABLE_ROWS = 200_000;

/** Each work returns a count, so that one which did less cannot pass for a quick one. */
async function compare(title: string, works: Works): Promise<void> {
  const counts = new Set<unknown>();
  for (const work of Object.values(works)) counts.add(await work());
  if (counts.size > 1) throw new Error(`${title}: the readers disagree: ${[...counts].join(', ')}`);
  await printCpuTimes(title, works, RUNS);
}

async function alignedReads(folder: string): Promise<string> {
  const reads = readCase('na12878_chr20_10m');
  const fastq = readdirSync(reads).filter((name) => name.endsWith('.fastq.gz'));
  const run = execa({ cwd: folder, env: { PATH: `${process.env.PATH}:${launcherFolder()}` } });
  copyFileSync(join(reads, 'ref.fa'), join(folder, 'ref.fa'));
  await run`bwa index ref.fa`;
  await run`bwa mem -o aligned.sam ref.fa ${fastq.map((name) => join(reads, name))}`;
  await run`samtools view -F 4 -o mapped.bam aligned.sam`;
  await run`samtools cat -o copies.bam ${Array<string>(COPIES).fill('mapped.bam')}`;
  await run`samtools sort -o reads.bam copies.bam`;
  await run`samtools index reads.bam`;
  return join(folder, 'reads.bam');
}

/** The bases that are G, of quality 20 or more: the callers look at every base and its quality. */
function goodGuanines(read: BamRead): number {
  let count = 0;
  for (let at = 0; at < read.length; at++) if (read.base(at) === 4 && read.quality(at) >= 20) count++;
  return count;
}

function bamReaders(path: string): Works {
  return {
    async 'Varya, streamed'() {
      let count = 0;
      await scanBam(readBytes({ path, name: path }), (read) => (count += goodGuanines(read)));
      return count;
    },
    async 'Varya, all reads held'() {
      return decodeBam(gunzipSync(readFileSync(path), { chunkSize: 1 << 28 })).all.reduce(
        (count, read) => count + goodGuanines(read),
        0,
      );
    },
    async '@gmod/bam, by its packed arrays'() {
      const bam = new BamFile({ bamPath: path });
      await bam.getHeader();
      let count = 0;
      for (const { refName, length } of bam.indexToChr ?? [])
        for (const { NUMERIC_SEQ: bases, qual, seq_length } of await bam.getRecordsForRange(
          refName,
          0,
          length,
        ))
          for (let at = 0; at < seq_length; at++)
            if (((bases[at >> 1]! >> (at & 1 ? 0 : 4)) & 0xf) === 4 && qual![at]! >= 20) count++;
      return count;
    },
  };
}

function tableReaders(): Works {
  const lines = Array.from(
    { length: TABLE_ROWS },
    (_, row) => `chr1,${100 * row},${100 * row + 80},GENE${row},0,+`,
  );
  const countCells = (rows: string[][]) => rows.reduce((count, cells) => count + cells.length, 0);
  return {
    'Varya: a line without quotes is split': async () =>
      countCells(lines.map((line) => splitCells(line, ','))),
    'csv-parse for all': async () => countCells(parse(lines.join('\n'), csvOptions(','))),
  };
}

const folder = mkdtempSync(join(tmpdir(), 'varya-readers-'));
try {
  await compare(
    `Every base of NA12878's reads, ${COPIES} times over`,
    bamReaders(await alignedReads(folder)),
  );
  await compare(`A table of ${TABLE_ROWS} rows`, tableReaders());
} finally {
  rmSync(folder, { recursive: true });
}
