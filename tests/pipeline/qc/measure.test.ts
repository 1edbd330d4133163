import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { genomeOf } from '../../../src/genomics/genome.js';
import { population, randomPerson, scatterAlleles } from '../../../src/genomics/synthetic/people.js';
import { syntheticSequences } from '../../../src/genomics/synthetic/genome.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { readCoverageTable } from '../../../src/pipeline/coverage/tables.js';
import { runProgram } from '../../../src/pipeline/programs/run.js';
import { measureQuality } from '../../../src/pipeline/qc/measure.js';
import { hasSharedData, scratch, sharedData } from '../../support/files.js';
import { alignInto, genomeFiles, jobContext, jobOn, simulatedResult, writeCalls } from './support.js';

async function samtoolsDepths(bam, regions) {
  const table = await runProgram([
    'samtools',
    'depth',
    '-aa',
    '-J',
    '-s',
    '-q',
    '20',
    '-Q',
    '20',
    '-G',
    'SUPPLEMENTARY',
    '-b',
    regions,
    bam,
  ]);
  return table
    .trimEnd()
    .split('\n')
    .map((line) => {
      const [chrom, pos, depth] = line.split('\t');
      return { chrom, pos: Number(pos), depth: Number(depth) };
    });
}

async function expectSamtoolsAgreement(qc, context, bam, bed) {
  const count = async (...flags) => Number(await runProgram(['samtools', 'view', '-c', ...flags, bam]));
  const aligned = await count('-F', '0xB04');
  expect(qc.total_reads).toBe(await count('-F', '0x900'));
  expect(qc.pf_reads_aligned).toBe(aligned);
  expect(qc.percent_duplication).toBeCloseTo(
    (100 * (await count('-F', '0xB04', '-f', '0x400'))) / aligned,
    1,
  );
  expect(qc.on_target_reads).toBeCloseTo((100 * (await count('-F', '0xB04', '-L', bed))) / aligned, 1);

  const bases = await samtoolsDepths(bam, bed);
  const mean = (some) => some.reduce((sum, { depth }) => sum + depth, 0) / some.length;
  const share = (test) => (100 * bases.filter(({ depth }) => test(depth)).length) / bases.length;
  expect(qc.target_territory).toBe(bases.length);
  const meanDepth = mean(bases);
  expect(qc.mean_dp).toBeCloseTo(meanDepth, 2);
  for (const limit of [15, 30, 100])
    expect(qc[`dp${limit}`]).toBeCloseTo(
      share((depth) => depth >= limit),
      1,
    );
  expect(qc.uniformity_cov).toBeCloseTo(
    share((depth) => depth > 0.2 * meanDepth),
    1,
  );
  expect(qc.no_covered_nucleotides).toBe(bases.filter(({ depth }) => depth === 0).length);
  expect(qc.coverage.gap_bases).toBe(bases.filter(({ depth }) => depth < 20).length);

  let targets = 0;
  for await (const rows of readCoverageTable(join(context.resultFolder, 'coverage.tsv')))
    for (const row of rows) {
      const own = bases.filter(({ chrom, pos }) => chrom === row.chrom && pos > row.start && pos <= row.end);
      expect(row.mean_dp).toBeCloseTo(mean(own), 1);
      expect(row.min_dp).toBe(own.reduce((least, { depth }) => Math.min(least, depth), Infinity));
      targets++;
    }
  expect(targets).toBeGreaterThan(0);

  const stats = await runProgram(['samtools', 'stats', '-F', '0x900', bam]);
  const firstCycle = /^FFQ\t1\t(.*)$/m.exec(stats)[1].split('\t').map(Number);
  const firstQuality =
    firstCycle.reduce((sum, reads, quality) => sum + reads * quality, 0) / firstCycle.reduce((a, b) => a + b);
  expect(qc.reads.cycle_quality.R1[0]).toBeCloseTo(firstQuality, 0);
  const insertSize = Number(/insert size average:\t(\S+)/.exec(stats)[1]);
  expect(Math.abs(qc.reads.median_insert_size - insertSize)).toBeLessThan(15);
  const [a, c, g, t] = /^FTC\t(.*)$/m.exec(stats)[1].split('\t').map(Number);
  expect(Math.abs(qc.reads.percent_gc - (100 * (c + g)) / (a + c + g + t))).toBeLessThan(1);
}

describe('measureQuality', () => {
  const random = new Random(5);
  const sequences = syntheticSequences(random, { chr1: 60_000, chr2: 3000, chrX: 9000, chrY: 3000 });
  const targets = [
    { chrom: 'chr1', start: 0, end: 150 },
    { chrom: 'chr1', start: 2000, end: 40_000 },
    { chrom: 'chr1', start: 39_900, end: 40_400 },
    { chrom: 'chrX', start: 1000, end: 8000 },
    { chrom: 'chrY', start: 1000, end: 2000 },
  ];
  const uncaptured = { chrom: 'chr2', start: 100, end: 300 };
  const genome = genomeOf(sequences);
  const sites = population(
    random,
    scatterAlleles(random, genome, targets.slice(1, 2).concat(targets[3]), { spacing: 60, indelShare: 0.1 }),
  );
  const man = randomPerson(random, sites, { chrX: 1, chrY: 1 });
  const woman = randomPerson(random, sites, { chrY: 0 });
  const design = { targets, insertSize: [220, 60], duplicateShare: 0.1, offTargetShare: 0.05 };
  let files, clean;

  beforeAll(async () => {
    files = await genomeFiles(sequences, [...targets, uncaptured]);
    clean = await simulatedResult(files.fasta, { genome, people: [man], design, depth: 45 });
  });
  const measure = async (result, options = {}) =>
    measureQuality(await jobOn(files.fasta, { bed: files.bed, ...options }), result.context, result.facts);

  it('agrees with samtools, and writes what it returns', async () => {
    const qc = await measure(clean);
    await expectSamtoolsAgreement(qc, clean.context, clean.bam, files.bed);
    const read = (name) => JSON.parse(readFileSync(join(clean.context.resultFolder, name), 'utf8'));
    expect(read('qc.json')).toEqual(qc);
    expect(read('qc_mqc.json').data.SYNTH.mean_dp).toBe(qc.mean_dp);
    expect(qc.vcf_stats.total_records).toBe(man.variants.length);
    expect(qc.vcf_stats.indel).toBe(man.variants.filter(({ ref, alt }) => ref.length !== alt.length).length);
    expect(qc.contamination_value).toBeLessThan(1);
  });

  it('fails a missed threshold and warns of the wrong sex, in the log too', async () => {
    const qc = await measure(clean, {
      sample: { sex: 'female' },
      panel: { minDepth: 10, qcThresholds: { mean_dp: 100, total_reads: 10 } },
    });
    expect(qc).toMatchObject({ inferred_sex: 'male', verdict: 'fail' });
    expect(qc.checks.filter(({ verdict }) => verdict !== 'pass').map(({ name }) => name)).toEqual([
      'mean_dp',
      'sex',
    ]);
    expect(clean.context.lines.at(-1)).toBe('QC warn: The declared sex is female; the data show male.');
  });

  it('measures a second person in the sample', async () => {
    const people = [
      { ...woman, share: 0.9 },
      { ...randomPerson(random, sites, { chrY: 0 }), share: 0.1 },
    ];
    const qc = await measure(await simulatedResult(files.fasta, { genome, people, design, depth: 90 }));
    expect(Math.abs(qc.contamination_value - 10)).toBeLessThan(2);
    expect(qc).toMatchObject({ inferred_sex: 'female', verdict: 'fail' });
  });

  it('passes a no-template control only when it is empty, and fails an empty sample', async () => {
    const control = { sample: { isNoTemplateControl: true } };
    const empty = await simulatedResult(files.fasta, {
      genome,
      people: [{ variants: [] }],
      design,
      depth: 0.02,
    });
    expect((await measure(empty, control)).verdict).toBe('pass');
    expect((await measure(clean, control)).verdict).toBe('fail');
    expect(await measure(empty)).toMatchObject({
      verdict: 'fail',
      contamination_value: null,
      inferred_sex: 'unknown',
    });
  });
});

describe.runIf(hasSharedData)('measureQuality on real reads', () => {
  it('agrees with samtools', async () => {
    const file = (name) => sharedData('reads/hg002_chr20_a', name);
    const [fasta, context] = [join(scratch(), 'ref.fa'), jobContext()];
    copyFileSync(file('ref.fa'), fasta);
    await runProgram(['bwa', 'index', fasta]);
    const bam = await alignInto(context, fasta, [file('HG002_R1.fastq.gz'), file('HG002_R2.fastq.gz')]);
    writeCalls(context, []);
    const qc = await measureQuality(await jobOn(fasta, { bed: file('targets.bed') }), context, {
      fasta,
      inputReads: null,
      duplicatesMarked: true,
    });
    await expectSamtoolsAgreement(qc, context, bam, file('targets.bed'));
  });
});
