import { beforeAll, describe, expect, it } from 'vitest';
import { variantKey } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { insertOf, primersOf } from '../../src/genomics/synthetic/library.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { runProgram } from '../../src/pipeline/programs/run.js';
import { inputFile } from '../support/jobs.js';
import { laboratory, spelt } from './laboratory.js';

const random = new Random(5);
const sequences = {
  chr7: `${random.bases(5100)}G${'A'.repeat(12)}G${random.bases(1500)}`,
  chr9: random.bases(500),
};
const amplicon = (start: number, end = start + 200) => ({ chrom: 'chr7', start, end, primerLength: 22 });
// The reverse primer of the fourth lies inside the fifth.
const amplicons = [...[500, 1200, 2000, 3000, 3100, 4000, 5000].map((start) => amplicon(start))];
const deep = amplicon(6000, 6140);
const targets = [...amplicons, deep].map(insertOf);
const lab = laboratory(sequences, targets);
const at = (fraction: number, allele) => ({ ...allele, fraction });
const complement = (bases: string) => bases.replace(/./g, (base) => 'TGCA'['ACGT'.indexOf(base)]);

const planted = {
  delins: at(
    0.05,
    lab.allele('chr7', 580, 15, complement(sequences.chr7.slice(579, 582) + sequences.chr7.slice(591, 594))),
  ),
  insertion: at(0.05, lab.allele('chr7', 1300, 0, sequences.chr7.slice(1287, 1299))),
  deletionByPrimer: at(0.05, lab.allele('chr7', 2028, 52, '')),
  underPrimer: at(1, lab.snv('chr7', 3190)),
  twoBases: at(0.1, lab.allele('chr7', 4060, 2, complement(sequences.chr7.slice(4059, 4061)))),
  deep: at(0.02, lab.snv('chr7', 6070)),
};
const variants = Object.values(planted);
const simulate = (some, depth: number, seed: number) => [
  ...simulateReads({
    seed,
    genome: lab.genome,
    people: [{ variants }],
    design: { amplicons: some },
    depth,
    slippage: 0.01,
  }),
];

describe('a somatic analysis of amplicons', () => {
  let run: Awaited<ReturnType<typeof lab.analyse>>;
  beforeAll(async () => {
    // One primer was made with a wrong base.
    const primer = sequences.chr7.slice(4000, 4022);
    const spoil = (read) => ({
      ...read,
      bases: read.bases.replace(primer, primer.slice(0, 12) + complement(primer[12]) + primer.slice(13)),
    });
    const pairs = [...simulate(amplicons, 500, 1), ...simulate([deep], 5000, 2)].map(({ R1, R2 }) => ({
      R1: spoil(R1),
      R2: spoil(R2),
    }));
    const hotspots =
      'chr7\t6069\t6070\tcalled\nchr7\t1249\t1252\tclear\nchr7\t100\t101\tuncovered\nchr9\t100\t101\tno-reads\n';
    run = await lab.analyse({
      type: 'somat',
      reads: [lab.fastq('tumour', pairs)],
      bed: lab.file('with primers.bed', formatBed([...amplicons, deep])),
      primers: lab.file('primers.bed', formatBed(primersOf([...amplicons, deep]))),
      panel: { callers: ['freebayes'], hotspots: await inputFile(lab.file('hotspots.bed', hotspots)) },
    });
  });

  it('passes each change as one variant, and nothing from a primer or from slippage', () => {
    expect(spelt(run.passed)).toEqual(spelt(variants));
    expect(run.calls.filter(({ pos }) => pos > 4000 && pos <= 4022)).toEqual([]);
  });

  it('measures fractions without counting primer bases as reference', () => {
    for (const variant of variants)
      expect(Math.abs(run.callOf(variant).ab / variant.fraction - 1)).toBeLessThan(0.5);
    expect(run.callOf(planted.underPrimer)).toMatchObject({
      ab: expect.closeTo(1, 2),
      flags: 'probable_germline',
      hz: null,
    });
  });

  it('uses every molecule at 5,000×, and counts overlapping mates once', () => {
    const { read_depth, evidence } = run.callOf(planted.deep);
    expect(read_depth).toBeGreaterThan(4900);
    expect(read_depth).toBeLessThanOrEqual(5000);
    expect(evidence.find(({ caller }) => caller === 'freebayes').read_depth).toBeGreaterThan(9000);
    expect(run.qc.percent_duplication).toBeNull();
  });

  it('states depth and detection limit at each hotspot, called or not', () => {
    expect(Object.fromEntries(run.qc.hotspots.map((hotspot) => [hotspot.name, hotspot]))).toMatchObject({
      called: {
        start: 6070,
        depth: expect.closeTo(4900, -2.5),
        detection_limit: expect.closeTo(0.012, 2),
        passed: [variantKey(planted.deep)],
      },
      clear: { depth: expect.closeTo(480, -2), detection_limit: expect.closeTo(0.02, 2), passed: [] },
      uncovered: { depth: 0, detection_limit: null },
      'no-reads': { depth: 0, detection_limit: null },
    });
  });
});

it('raises the detection limit in damaged DNA, and does not take the damage for variants', async () => {
  const damage = (bases: string) => bases.replace(/C/g, (base) => (random.chance(0.03) ? 'T' : base));
  const pairs = simulate([amplicons[1], amplicons[5]], 600, 4).map(({ R1 }) => ({
    R1: { ...R1, bases: damage(R1.bases) },
  }));
  const { passed, qc } = await lab.analyse({
    type: 'somat',
    profile: 'fast',
    reads: [{ R1: lab.fastq('damaged', pairs).R1 }],
    primers: lab.file('primers.bed', formatBed(primersOf(amplicons))),
    panel: { hotspots: await inputFile(lab.file('hotspot.bed', 'chr7\t4099\t4100\n')) },
  });
  expect(spelt(passed)).toEqual(spelt([planted.insertion, planted.twoBases]));
  expect(qc.hotspots[0].detection_limit).toBeGreaterThan(0.04);
});

describe('UMIs', () => {
  const [molecules, length] = [simulate([amplicons[5]], 150, 3), 10];
  const umis = molecules.map(() => random.bases(length));
  const tagged = (change) =>
    molecules.flatMap(({ R1, R2 }, molecule) =>
      [0, 1, 2].map((copy) =>
        change(
          { ...R1, name: `m${molecule}c${copy}` },
          { ...R2, name: `m${molecule}c${copy}` },
          umis[molecule],
        ),
      ),
    );
  const prefixed = (read, bases: string) => ({
    ...read,
    bases: bases + read.bases,
    qualities: 'F'.repeat(bases.length) + read.qualities,
  });
  const plain = lab.fastq(
    'plain',
    tagged((R1, R2) => ({ R1, R2 })),
  );
  const inRead = lab.fastq(
    'in-read',
    tagged((R1, R2, umi) => ({ R1: prefixed(R1, `${umi}GT`), R2 })),
  );
  const I1 = lab.fastq(
    'index',
    tagged((R1, _, umi) => ({ R1: prefixed({ ...R1, bases: '', qualities: '' }, `ACGTACGT${umi}`) })),
  ).R1;
  const primers = lab.file('umi-primers.bed', formatBed(primersOf(amplicons)));

  it.each([
    ['R1', 2, inRead, 'standard'],
    ['I1', 8, { ...plain, I1 }, 'bwa'],
  ])('in %s leave one read pair for each molecule', async (location, skip, files, profile) => {
    const panel = { preprocessing: { trim: true, umi: { location, length, skip } } };
    const { qc, callOf } = await lab.analyse({ type: 'somat', reads: [files], primers, panel, profile });
    expect(qc.percent_duplication).toBeCloseTo(66.7, 0);
    expect(callOf(planted.twoBases)).toMatchObject({ filter: 'PASS', read_depth: expect.closeTo(148, -1) });
  });

  it('are taken from the RX tags of a BAM, and one without them is refused', async () => {
    const panel = {
      preprocessing: { trim: true, umi: { location: 'R1', length, skip: 2 }, consensus: false },
    };
    const bam = (await lab.analyse({ reads: [inRead], primers, panel, profile: 'fast' })).result('reads.bam');
    const analyseWithout = async (tag: string) => {
      const path = lab.file('unmarked.bam', '');
      await runProgram(['samtools', 'view', '--remove-flags', '1024', '-x', tag, '-o', path, bam]);
      return lab.analyse({
        reads: { kind: 'alignment', file: await inputFile(path) },
        primers,
        panel,
        profile: 'fast',
      });
    };
    expect((await analyseWithout('ms')).qc.percent_duplication).toBeCloseTo(66.7, 0);
    await expect(analyseWithout('RX')).rejects.toMatchObject({ key: 'pipeline:alignment.noUmi' });
  });

  it.each([
    ['pipeline:noUmiTrack', { preprocessing: { trim: true, umi: { location: 'I2', length, skip: 0 } } }],
    ['umi:error.shortRead', { preprocessing: { trim: true, umi: { location: 'I1', length, skip: 9 } } }],
    ['pipeline:tooFewIndexFiles', { indexFiles: 2 }],
  ])('fail with %s when the files do not suit the panel', async (key, panel) => {
    await expect(lab.analyse({ reads: [{ ...plain, I1 }], primers, panel })).rejects.toMatchObject({
      kind: 'input',
      key,
    });
  });
});
