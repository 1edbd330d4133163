import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { laboratory } from '../pipeline/laboratory.js';
import { varya } from '../support/cli.js';

const random = new Random(4);
const contigs = ['chr1', 'chr2', 'chr3', 'chr4'];
const targets = contigs.map((chrom) => ({ chrom, start: 400, end: 700 }));
const lab = laboratory(Object.fromEntries(contigs.map((chrom) => [chrom, random.bases(1100)])), targets);
const variants = contigs.map((chrom) => ({ ...lab.snv(chrom, 550), fraction: 0.2 }));
const pairs = [
  ...simulateReads({ seed: 1, genome: lab.genome, people: [{ variants }], design: { targets }, depth: 100 }),
];
const tagged = pairs.map(({ R1, R2 }) => ({
  R1: { ...R1, bases: random.bases(8) + R1.bases, qualities: `FFFFFFFF${R1.qualities}` },
  R2,
}));
const { R1, R2 } = lab.fastq('T1', tagged);

async function run(out: string, ...options: string[]) {
  const args = [
    'run',
    R1,
    R2,
    '--reference',
    lab.fasta,
    '--bed',
    lab.bed,
    '--out',
    join(lab.folder, out),
    ...options,
  ];
  const outcome = await varya(args, { home: lab.home, env: { VARYA_CORES: '4' } });
  return { ...outcome, read: (name: string) => readFileSync(join(lab.folder, out, 'T1', name), 'utf8') };
}

describe('the analysis options of varya run', () => {
  it('reach the pipeline, and worker threads give the same result as one thread', async () => {
    const hotspots = lab.file('hotspots.bed', 'chr2\t549\t550\t=V600\n');
    const options = [
      '--type',
      'somat',
      '--umi',
      'r1:8',
      '--no-trim',
      '--callers',
      'freebayes',
      '--hotspots',
      hotspots,
    ];
    const [one, four] = [
      await run('one', ...options, '--threads', '1'),
      await run('four', ...options, '--threads', '4'),
    ];
    expect([one.exitCode, four.exitCode]).toEqual([0, 0]);
    expect(four.read('variants.tsv').match(/\tPASS\t.*\tfreebayes\t/g)).toHaveLength(4);
    expect(four.read('variants.tsv')).toBe(one.read('variants.tsv'));
    expect(four.read('hotspots.tsv')).toMatch(/\n'=V600\tchr2\t550\t550\t\d+\t0\.\d+\t2-550-/);
    const { settings, commands } = JSON.parse(four.read('provenance.json'));
    expect(settings.threads).toBe(4);
    expect(commands.flat(2)).toEqual(
      expect.arrayContaining(['--disable_adapter_trimming', 'fk', '--pooled-continuous']),
    );
  });

  it('refuse a UMI that is not a place and a length', async () => {
    expect(await run('bad', '--umi', 'R3:8')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('such as R1:8'),
    });
  });
});
