import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { sha256OfFile } from '../../src/core/node/checksum.js';
import { varya } from '../support/cli.js';
import { scratch, scratchFile } from '../support/files.js';
import { demo } from '../support/server.js';

const RESULT_FILES = [
  'variants.vcf.gz',
  'variants.vcf.gz.tbi',
  'variants.tsv',
  'qc.json',
  'coverage.tsv',
  'report.pdf',
  'provenance.json',
];

let data, home, genome;
beforeAll(async () => {
  data = await demo();
  home = join(scratch(), 'мой дом');
  genome = ['--reference', data.fasta, '--genes', data.genes, '--clinvar', data.clinvar, '--bed', data.bed];
});

const run = (inputs, out, ...flags) => varya(['run', ...inputs, ...genome, '--out', out, ...flags], { home });

function readTsv(text) {
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

const calledIn = (folder) =>
  readTsv(readFileSync(join(folder, 'variants.tsv'), 'utf8')).map((row) => [
    row.chrom,
    Number(row.pos),
    row.ref,
    row.alt,
    row.hz,
    row.gene,
  ]);
const plantedIn = (sample) =>
  sample.planted.map((variant) => [
    variant.chrom,
    variant.pos,
    variant.ref,
    variant.alt,
    variant.hz,
    variant.gene,
  ]);

async function processesOfHome() {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'args='], { env: { LC_ALL: 'C.UTF-8' } });
  return stdout.split('\n').filter((line) => line.includes(home.replace('мой дом', '')));
}

describe('varya run on a folder with a good and a truncated sample', () => {
  let folder, out, first, twoLanes;
  beforeAll(async () => {
    folder = join(scratch(), 'прогон 1');
    out = join(scratch(), 'итоги анализа');
    mkdirSync(folder);
    twoLanes = data.samples.find(({ readSets }) => readSets.length === 2);
    for (const path of twoLanes.fastq)
      copyFileSync(path, join(folder, basename(path).replace(twoLanes.name, 'Образец 1')));
    const [r1, r2] = data.samples[2].fastq;
    copyFileSync(r1, join(folder, 'cut_R1.fastq.gz'));
    writeFileSync(join(folder, 'cut_R2.fastq.gz'), readFileSync(r2).subarray(0, 40_000));
    first = await run([folder], out);
  });

  it('finds the planted variants, and writes every file and nothing beside the inputs', async () => {
    const results = join(out, 'Образец 1');
    expect(calledIn(results)).toEqual(plantedIn(twoLanes));
    expect(readdirSync(results)).toEqual(expect.arrayContaining(RESULT_FILES));
    expect(readFileSync(join(results, 'report.pdf'), 'latin1')).toMatch(/^%PDF/);
    const { inputs, programs } = JSON.parse(readFileSync(join(results, 'provenance.json'), 'utf8'));
    expect(inputs.map(({ sha256 }) => sha256)).toEqual(
      expect.arrayContaining(await Promise.all(twoLanes.fastq.map((path) => sha256OfFile(path)))),
    );
    expect(programs.minimap2).toMatch(/^\d/);
    expect(readdirSync(folder)).toHaveLength(6);
  });

  it('fails the other sample alone, with its file named and no result', async () => {
    expect(first.exitCode).toBe(3);
    expect(first.stderr).toMatch(/varya: cut: .*cut_R2\.fastq\.gz/);
    expect(
      readTsv(first.stdout).map(({ sample, status, verdict }) => [sample, status, verdict || null]),
    ).toEqual([
      ['cut', 'error', null],
      ['Образец 1', 'done', 'pass'],
    ]);
    expect(readdirSync(out)).toEqual(['Образец 1']);
    expect(await processesOfHome()).toEqual([]);
  });

  it('skips what is finished once the file is mended', async () => {
    const written = statSync(join(out, 'Образец 1/report.pdf')).mtimeMs;
    copyFileSync(data.samples[2].fastq[1], join(folder, 'cut_R2.fastq.gz'));
    const second = await run([folder], out, '--json');
    expect(second.exitCode).toBe(0);
    expect(JSON.parse(second.stdout).map(({ skipped }) => skipped)).toEqual([false, true]);
    expect(statSync(join(out, 'Образец 1/report.pdf')).mtimeMs).toBe(written);
    expect(calledIn(join(out, 'cut'))).toEqual(plantedIn(data.samples[2]));
  });

  it("never lets another person's reads take a sample's place", async () => {
    const other = await run(data.samples[0].fastq, out, '--sample', 'cut');
    expect(other).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('already has a sample "cut" from other reads'),
    });
    expect(calledIn(join(out, 'cut'))).toEqual(plantedIn(data.samples[2]));
  });

  it('leaves the samples in the home for variants list', async () => {
    const listed = await varya(
      ['variants', 'list', 'Образец 1', '--filter', 'clinvar = pathogenic', '--json'],
      { home },
    );
    const expected = twoLanes.planted.filter(({ significance }) => significance === 'Pathogenic');
    expect(JSON.parse(listed.stdout)).toMatchObject(
      expected.map(({ chrom, pos, ref, alt }) => ({ chrom, pos, ref, alt })),
    );
  });
});

describe('varya run', () => {
  it('finishes twice at once on one home, with single-end reads in one of them', async () => {
    const [a, c] = [data.samples[0], data.samples[2]];
    const [outA, outC] = [scratch(), scratch()];
    const runs = await Promise.all([
      run(a.fastq, outA, '--threads', '1'),
      run([c.fastq[0]], outC, '--threads', '1'),
    ]);
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
    expect(calledIn(join(outA, a.name))).toEqual(plantedIn(a));
    expect(calledIn(join(outC, c.name))).toEqual(plantedIn(c));
  });

  it('leaves no process and no result after Ctrl-C', async () => {
    const reads = gunzipSync(readFileSync(data.samples[0].fastq[0]));
    const large = scratchFile(
      'large_R1.fastq.gz',
      Buffer.concat(Array(200).fill(gzipSync(reads, { level: 1 }))),
    );
    const out = scratch();
    const running = run([large], out);
    await vi.waitFor(async () => expect((await processesOfHome()).join()).toContain('minimap2 -a'), {
      timeout: 60_000,
      interval: 200,
    });
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(130);
    expect(await processesOfHome()).toEqual([]);
    expect(readdirSync(out)).toEqual([]);
  });

  it.each([
    ['a missing file', () => ['nowhere_R1.fastq.gz'], 'nowhere_R1.fastq.gz: no such file'],
    ['an empty file', () => [scratchFile('empty_R1.fastq.gz', '')], 'empty_R1.fastq.gz'],
    ['mates of two samples', () => [data.samples[0].fastq[0], data.samples[2].fastq[1]], 'look like mates'],
    [
      'a BED of another genome',
      () => [...data.samples[0].fastq, '--bed', scratchFile('other.bed', 'chr9\t1\t100\n')],
      'chr9',
    ],
    ['amplicons with no primers', () => [...data.samples[0].fastq, '--method', 'ampl'], '--primers'],
  ])('refuses %s with exit code 2', async (_fault, args, message) => {
    const out = join(scratch(), 'out');
    const { exitCode, stderr, stdout } = await varya(['run', ...genome, '--out', out, ...args()], { home });
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
    expect(stderr).toContain(message);
    expect(existsSync(out) ? readdirSync(out) : []).toEqual([]);
  });

  it('speaks Russian when asked', async () => {
    const { exitCode, stderr } = await varya(['run', 'x.fq.gz', '--lang', 'ru'], { home });
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: 'varya: Нужен параметр «--out <dir>».' });
  });
});
