import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { openGenome } from '../../../src/genomics/genome.js';
import { adoptAlignment } from '../../../src/pipeline/align/adopt.js';
import { runProgram } from '../../../src/pipeline/programs/run.js';
import { openAlignments } from '../../../src/pipeline/reads/alignments.js';
import { writeBam, writeCram } from '../../../src/pipeline/reads/cram.js';
import { localFile, pieceOf } from '../../../src/pipeline/reads/ranged-file.js';
import { keptFasta } from '../../../src/pipeline/references/indexes.js';
import { scratch } from '../../support/files.js';

const LENGTH = 300_000;
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const textOf = (letters, length) => Array.from({ length }, () => letters[below(letters.length)]).join('');
const genome = { chr1: textOf('ACGT', LENGTH), chr2: textOf('ACGT', 2000) };
const contigLines = Object.entries(genome).map(([name, { length }]) => `@SQ\tSN:${name}\tLN:${length}`);
const HEADER = ['@HD\tVN:1.6\tSO:coordinate', ...contigLines, '@RG\tID:a\tSM:theirs'];

function record(name, chrom, start, { flags = 0, cigar = '50M', tags = 'NM:i:7\tXA:Z:x\tRG:Z:a' } = {}) {
  const bases = `N${genome[chrom]?.slice(start + 1, start + 50) ?? textOf('ACGT', 49)}`;
  return [name, flags, chrom, start + 1, 60, cigar, '*', 0, 0, bases, textOf('#5?FIKgq', 50), tags].join(
    '\t',
  );
}

const samtools = (...args) => runProgram(['samtools', ...args]);
const recordsIn = async (...args) => (await samtools('view', ...args)).split('\n').filter(Boolean);
const sam = (lines) => `${lines.join('\n')}\n`;

async function bamFolder(lines) {
  const folder = scratch();
  const bam = join(folder, 'reads.bam');
  await runProgram(['samtools', 'view', '-1', '-o', bam, '-'], { input: sam(lines) });
  return { folder, bam };
}

let fasta;
async function packed(lines) {
  const { folder, bam } = await bamFolder(lines);
  await samtools('index', bam);
  await writeCram(folder, { fasta, sample: 'ours', threads: 1, scratchFolder: scratch() }, {});
  return { bam, cram: join(folder, 'reads.cram') };
}

async function unpacked(cram) {
  const bam = join(scratch(), 'again.bam');
  await writeBam(pieceOf(await localFile(cram)), { fasta, bam }, {});
  return recordsIn(bam);
}

beforeAll(async () => {
  const text = Object.entries(genome).map(([name, bases]) => `>${name}\n${bases}\n`);
  fasta = await keptFasta('sum', async (path) => writeFileSync(path, text.join('')), { home: scratch() });
});

describe('stored reads', () => {
  const records = [
    record('spliced', 'chr1', 0, { cigar: '5S20M90000N25M', tags: 'MD:Z:45\tZB:B:s,1,-2\tRG:Z:a' }),
    ...Array.from({ length: 24_000 }, (_, at) =>
      record(`r${at}`, 'chr1', at * 12, { flags: at % 9 ? 0 : 1024 }),
    ),
    record('last', 'chr2', 1950),
    'unmapped\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\tIIII\tRG:Z:a',
  ];
  let bam, cram;
  beforeAll(async () => ({ bam, cram } = await packed([...HEADER, ...records])));

  it('keep every name, quality and tag, and gain none', async () => {
    expect((await unpacked(cram)).join('\n') === records.join('\n')).toBe(true);
  });

  it('name the sample and no folder', async () => {
    expect(await samtools('view', '--no-PG', '-H', cram)).toMatch(/^[^/]*M5:[^/]*SM:ours[^/]*$/);
    expect(readFileSync(cram).includes('genome.fa')).toBe(false);
  });

  it.each(['cram', 'bam'])('give the reads that samtools finds, from a part of the %s', async (format) => {
    const file = await localFile(format === 'cram' ? cram : bam);
    let fetched = 0;
    const reads = { ...file, open: (start, end) => ((fetched += end - start), file.open(start, end)) };
    const index = await localFile(format === 'cram' ? `${cram}.crai` : `${bam}.bai`);
    const alignments = await openAlignments({ reads, index, fasta: format === 'cram' ? fasta : undefined });
    const found = async (...windows) => {
      const input = [await buffer(alignments(windows.map(([chrom, start, end]) => ({ chrom, start, end }))))];
      return (await runProgram(['samtools', 'view', '-'], { input })).split('\n').filter(Boolean);
    };
    expect(await found(['chr1', 280_000, 280_001])).toHaveLength(4);
    expect(fetched).toBeLessThan(file.size / 2);

    // A slice ends after every 4,000 reads.
    const windows = [0, 47_975, 47_987, 48_025, 90_030, 16_384 * 9, 287_990].map((at) => [
      'chr1',
      at,
      at + 1,
    ]);
    for (const some of [windows, [windows[3]], [windows[4], ['chr2', 1999, 2000]]]) {
      const regions = some.map(([chrom, start, end]) => `${chrom}:${start + 1}-${end}`);
      expect(await found(...some)).toEqual(await recordsIn('-M', bam, ...regions));
    }
    expect(await found(['chr2', 0, 100], ['absent', 0, 100])).toEqual([]);
    expect(await found()).toEqual([]);
  });

  it('fail when the file is cut short, and do not pass for no reads', async () => {
    const whole = await localFile(cram);
    const reads = { ...whole, size: whole.size >> 1 };
    const asking = async () => {
      const alignments = await openAlignments({ reads, index: await localFile(`${cram}.crai`), fasta });
      await buffer(alignments([{ chrom: 'chr1', start: 280_000, end: 280_001 }]));
    };
    await expect(asking()).rejects.toThrow();
  });

  it('keep reads on a decoy that the reference lacks, and a file with no reads', async () => {
    const lines = [record('here', 'chr1', 10), record('there', 'decoy', 10)];
    expect(await unpacked((await packed([...HEADER, '@SQ\tSN:decoy\tLN:900', ...lines])).cram)).toEqual(
      lines,
    );
    const empty = (await packed(HEADER)).cram;
    const files = { reads: await localFile(empty), index: await localFile(`${empty}.crai`), fasta };
    const input = [await buffer((await openAlignments(files))([{ chrom: 'chr1', start: 0, end: 99 }]))];
    expect(await runProgram(['samtools', 'view', '-c', '-'], { input })).toBe('0\n');
  });
});

describe('an imported alignment', () => {
  const records = [record('one', 'chr1', 10), record('two', 'chr1', 20, { flags: 1024 })];

  async function adopt(path) {
    const job = { sample: { name: 'ours' }, method: 'zond', threads: 1, panel: { preprocessing: {} } };
    const context = { resultFolder: scratch(), scratchFolder: scratch(), log() {}, onStage() {} };
    const opened = await openGenome(fasta);
    const settings = { fasta, genome: opened, targets: [], primers: null };
    await adoptAlignment(job, { path, name: 'given' }, settings, context).finally(() => opened.close());
    expect(readdirSync(context.scratchFolder).filter((name) => name.endsWith('.bam'))).toEqual([]);
    return join(context.resultFolder, 'reads.bam');
  }

  it('is not copied if it is sorted and marked, and nothing is written beside it', async () => {
    const { folder, bam } = await bamFolder([...HEADER, ...records]);
    const adopted = await adopt(bam);
    expect(realpathSync(adopted)).toBe(realpathSync(bam));
    expect(await recordsIn(adopted, 'chr1')).toEqual(records);
    expect(readdirSync(folder)).toEqual(['reads.bam']);
  });

  it.each([
    ['only claims to be sorted', [...HEADER, ...records.toReversed()]],
    ['spells contigs otherwise', [...HEADER, ...records].map((line) => line.replace('chr', ''))],
  ])('is put right if it %s', async (_, lines) => {
    expect(await recordsIn(await adopt((await bamFolder(lines)).bam), 'chr1')).toEqual(records);
  });

  it('never has its reference fetched from the address in its header', async () => {
    let requests = 0;
    const server = createServer((_, reply) => (requests++, reply.writeHead(404).end()));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const own = join(scratch(), 'own.fa');
    writeFileSync(own, `${readFileSync(fasta)}>decoy\n${textOf('ACGT', 900)}\n`);
    const withAddress = async (lines) => {
      const [cram, header] = ['given.cram', 'header.sam'].map((name) => join(scratch(), name));
      const input = sam([...HEADER, '@SQ\tSN:decoy\tLN:900', ...lines]);
      await runProgram(['samtools', 'view', '-C', '-T', own, '-o', cram, '-'], { input });
      const address = `http://127.0.0.1:${server.address().port}/own.fa`;
      writeFileSync(header, (await samtools('view', '--no-PG', '-H', cram)).replaceAll(own, address));
      await samtools('reheader', '--no-PG', '-i', header, cram);
      return cram;
    };
    try {
      expect(await recordsIn(await adopt(await withAddress(records)))).toHaveLength(2);
      await expect(adopt(await withAddress([record('there', 'decoy', 10)]))).rejects.toMatchObject({
        key: 'pipeline:alignment.unreadable',
      });
    } finally {
      server.close();
    }
    expect(requests).toBe(0);
  });
});
