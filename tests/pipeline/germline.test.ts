import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { VERSION } from '../../src/core/node/package.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { runProgram } from '../../src/pipeline/programs/run.js';
import { inputFile } from '../support/jobs.js';
import { laboratory, spelt } from './laboratory.js';

const random = new Random(11);
const sequences = {
  chr1: `${random.bases(3000)}G${'CA'.repeat(20)}G${random.bases(500)}C${'T'.repeat(14)}C${random.bases(4000)}`,
  chrX: random.bases(2000),
  chr2: random.bases(2000),
  chrM: random.bases(1500),
};
const targets = Object.entries(sequences).map(([chrom, { length }]) => ({
  chrom,
  start: 400,
  end: length - 400,
}));
const lab = laboratory(sequences, targets);
const { allele, snv } = lab;

const het = (planted, haplotype = 1) => ({ ...planted, fraction: 0.5, haplotype });
const planted = {
  hom: { ...snv('chr1', 700), fraction: 1 },
  first: het(snv('chr1', 1000)),
  together: het(snv('chr1', 1001)),
  opposite: het(snv('chr1', 1060), 2),
  deletion: het(allele('chr1', 1600, 120, '')),
  insertion: het(allele('chr1', 2400, 0, random.bases(70)), 2),
  longerRepeat: het(allele('chr1', 3002, 0, 'CA'.repeat(9))),
  shorterRepeat: het(allele('chr1', 3002, 4, ''), 2),
  run: het(allele('chr1', 3544, 1, '')),
  duplication: het(allele('chr1', 4500, 0, sequences.chr1.slice(4499 - 60, 4499))),
  homDeletion: { ...allele('chr1', 5500, 40, ''), fraction: 1 },
  delins: het(
    allele(
      'chr1',
      6500,
      5,
      [...'ACGT'].find((base) => ![6499, 6503].some((at) => sequences.chr1[at] === base)),
    ),
  ),
  inPadding: het(snv('chr2', 380)),
  onX: { ...snv('chrX', 900), fraction: 1 },
  heteroplasmic: { ...snv('chrM', 600), fraction: 0.2 },
  homoplasmic: { ...snv('chrM', 900), fraction: 1 },
};
const variants = Object.values(planted);
const outside = het(snv('chr2', 300));
const library = (seed: number, options = {}) => [
  ...simulateReads({
    seed,
    genome: lab.genome,
    people: [{ variants: [...variants, outside], copies: { chrX: 1 } }],
    design: { targets },
    depth: 30,
    slippage: 0.005,
    ...options,
  }),
];
const [firstLane, secondLane] = [library(1), library(2, { lane: 2 })];
const copies = firstLane
  .slice(0, 100)
  .map(({ R1, R2 }, at) => ({ R1: { ...R1, name: `copy${at}` }, R2: { ...R2, name: `copy${at}` } }));
const reads = [lab.fastq('L1', firstLane), lab.fastq('L2', [...secondLane, ...copies])];
const sample = { name: '-Иванов\t"№1" \\t $(x)', sex: 'male' as const };

describe('a germline analysis of two lanes', () => {
  let run: Awaited<ReturnType<typeof lab.analyse>>;
  let inputs: string[];
  beforeAll(async () => {
    inputs = readdirSync(lab.folder);
    run = await lab.analyse({ reads, sample });
  });

  it('passes what was planted within the padded targets, and nothing else', () => {
    expect(spelt(run.passed)).toEqual(spelt(variants));
  });

  it('gives each its zygosity, by sex on X and by fraction on the mitochondrion', () => {
    const zygosities = Object.entries(planted).map(([name, each]) => [name, run.callOf(each)?.hz]);
    expect(Object.fromEntries(zygosities.filter(([, hz]) => hz !== 'het'))).toEqual({
      hom: 'hom',
      homDeletion: 'hom',
      onX: 'hemi',
      heteroplasmic: 'heteroplasmic',
      homoplasmic: 'homoplasmic',
    });
  });

  it('keeps the phase of neighbours', () => {
    const phases = [planted.first, planted.together, planted.opposite].map((each) => run.callOf(each).phase);
    expect(phases).toEqual(['chr1:1000:1', 'chr1:1000:1', 'chr1:1000:2']);
  });

  let withBwa;
  beforeAll(async () => {
    withBwa = await lab.analyse({ reads, profile: 'bwa' });
  });

  it('records what each caller saw, and names no caller that did not make the call', () => {
    expect(run.callOf(planted.together).evidence).toMatchObject([{ caller: 'varya' }]);
    const seen = {
      qual: expect.any(Number),
      read_depth: expect.any(Number),
      allele_depth: expect.any(Number),
      ab: expect.closeTo(0.5, 0),
    };
    // freebayes writes this base and its neighbour as one record; bcftools as two.
    expect(withBwa.callOf(planted.together).evidence).toEqual([
      { caller: 'bcftools', ...seen },
      { caller: 'freebayes', ...seen },
    ]);
    expect(withBwa.callOf(planted.deletion)).toMatchObject({
      callers: 'varya',
      evidence: [{ caller: 'varya' }],
    });
  });

  it('gives each lane a read group, keeps the name as text, and finds duplicates across lanes', async () => {
    const groups = (await runProgram(['samtools', 'view', '-H', run.result('reads.bam')])).match(/^@RG.*/gm);
    expect(new Set(groups.map((line) => line.split('\t')[1])).size).toBe(2);
    expect(groups.map((line) => line.split('\t')[2])).toEqual(Array(2).fill('SM:-Иванов "№1" \\t $(x)'));
    expect(await runProgram(['bcftools', 'query', '-l', run.result('calls.vcf.gz')])).toBe(
      '-Иванов "№1" \\t $(x)\n',
    );
    const duplicates = await runProgram([
      'samtools',
      'view',
      '-f',
      '0x440',
      '-F',
      '0x800',
      run.result('reads.bam'),
    ]);
    expect(duplicates.match(/^copy/gm)).toHaveLength(100);
    expect(run.qc.total_reads).toBe(2 * (firstLane.length + secondLane.length + 100));
  });

  it('records its provenance and writes nothing beside its inputs', async () => {
    const provenance = JSON.parse(readFileSync(run.result('provenance.json'), 'utf8'));
    expect(provenance).toMatchObject({
      varya: VERSION,
      programs: { minimap2: expect.stringMatching(/^2\.\d/) },
    });
    expect(Object.keys(provenance.programs).sort()).toEqual([
      'bcftools',
      'fastp',
      'minimap2',
      'samblaster',
      'samtools',
    ]);
    const { name, sha256 } = await inputFile(reads[1].R2);
    expect(provenance.inputs).toContainEqual({ role: 'R2', lane: 2, name, sha256 });
    expect(provenance.commands.flat()).toContainEqual(expect.arrayContaining(['minimap2', 'sr', '-K']));
    expect(readdirSync(lab.folder)).toEqual(inputs);
  });

  it('gives the same calls at three threads, from a gzipped reference and a BED that says 1 for chr1', async () => {
    const fasta = lab.file('genome.fa.gz', gzipSync(readFileSync(lab.fasta)));
    const bed = lab.file('bare.bed', readFileSync(lab.bed, 'utf8').replaceAll('chr', ''));
    const both = await Promise.all([1, 2].map(() => lab.analyse({ reads, sample, fasta, bed, threads: 3 })));
    for (const { calls } of both) expect(calls).toEqual(run.calls);
  });

  it('finds the same with the bwa profile, and flags X when the sex is unknown', () => {
    expect(spelt(withBwa.passed)).toEqual(spelt(variants));
    expect(withBwa.callOf(planted.hom).callers).toBe('bcftools&freebayes');
    expect(withBwa.callOf(planted.onX)).toMatchObject({
      hz: 'hom',
      flags: expect.stringContaining('unknown_ploidy'),
    });
  });

  it.each(['standard', 'bwa'] as const)(
    'takes single reads, beside a paired lane, with the %s profile',
    async (profile) => {
      const { passed } = await lab.analyse({ reads: [{ R1: reads[0].R1 }, reads[1]], profile });
      expect(spelt(passed)).toEqual(spelt(variants));
    },
  );

  describe('from its alignment', () => {
    const alignment = async (path: string) => ({
      reads: { kind: 'alignment' as const, file: await inputFile(path) },
      sample,
    });
    const sam = () => runProgram(['samtools', 'view', '-h', run.result('reads.bam')]);
    async function converted(name: string, text: string, ...options: string[]) {
      await runProgram(['samtools', 'sort', ...options, '-o', lab.file(name, ''), '-'], { input: text });
      return alignment(`${lab.folder}/${name}`);
    }

    it('gives the same calls from a BAM', async () => {
      expect((await lab.analyse(await alignment(run.result('reads.bam')))).calls).toEqual(run.calls);
    });

    it('takes a CRAM sorted by name, with other contig names, no read groups and no duplicate marks', async () => {
      const bare = lab.file('bare.fa', readFileSync(lab.fasta, 'utf8').replaceAll('>chr', '>'));
      const unmarked = await runProgram([
        'samtools',
        'view',
        '-h',
        '--remove-flags',
        '1024',
        '-x',
        'RG',
        run.result('reads.bam'),
      ]);
      const input = await converted(
        'bare.cram',
        unmarked.replace(/^@RG.*\n/gm, '').replaceAll('chr', ''),
        '-n',
        '--reference',
        bare,
      );
      rmSync(bare);
      const { passed, qc } = await lab.analyse(input);
      expect(spelt(passed)).toEqual(spelt(variants));
      expect(qc.percent_duplication).toBeCloseTo(run.qc.percent_duplication, 0);
    });

    it.each([
      ['otherGenome', (text) => text.replace('LN:2000', 'LN:2001')],
      ['noContig', (text) => text.replaceAll('chr2', 'other')],
      ['severalSamples', (text) => text.replace('SM:', 'SM:another')],
    ])('refuses a file with the fault %s', async (fault, spoil) => {
      const error = { kind: 'input', key: `pipeline:alignment.${fault}`, params: { file: 'spoilt.bam' } };
      await expect(lab.analyse(await converted('spoilt.bam', spoil(await sam())))).rejects.toMatchObject(
        error,
      );
    });

    it.each([(bam) => bam.subarray(0, bam.length >> 1), (bam) => bam.fill(0, 50_000, 50_100), () => 'text'])(
      'refuses a file that is cut short, damaged or something else',
      async (spoil) => {
        const input = await alignment(lab.file('spoilt.bam', spoil(readFileSync(run.result('reads.bam')))));
        await expect(lab.analyse(input)).rejects.toMatchObject({
          kind: 'input',
          key: 'pipeline:alignment.unreadable',
        });
      },
    );
  });
});
