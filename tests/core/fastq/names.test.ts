import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { groupFastqs } from '../../../src/core/fastq/group.js';
import { parseFastqName } from '../../../src/core/fastq/names.js';
import { hasSharedData, sharedData } from '../../support/files.js';

const files = (...paths: string[]) =>
  paths.map((path) => ({ name: path.split('/').at(-1), folder: path.split('/').slice(0, -1).join('/') }));

const outline = (grouping) =>
  grouping.samples.map(({ name, readSets }) => [
    name,
    ...readSets.map((set) => [set.lane, set.R1.name, set.R2?.name]),
  ]);

describe('parseFastqName', () => {
  it.runIf(hasSharedData)("reads the vendors' conventions", () => {
    const rows = readFileSync(sharedData('samplesheets/names.tsv'), 'utf8').trim().split('\n').slice(1);
    expect(rows.length).toBeGreaterThan(50);
    for (const [file, sample, lane, track] of rows.map((row) => row.split('\t'))) {
      expect(parseFastqName(file), file).toMatchObject({ sample, lane: lane ? Number(lane) : null, track });
    }
  });

  it("finds any sample's name in an Illumina file name, however much it looks like the rest", () => {
    const piece = fc.constantFrom('R1', 'R2', 'L001', 'S1', '1', '2', '001', 'I1', 'Иванов', 'a.b', 'x y');
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1 }), fc.integer({ min: 1, max: 8 }), (pieces, lane) => {
        const sample = pieces.join('_');
        const parsed = parseFastqName(`${sample}_S7_L00${lane}_R2_001.fastq.gz`);
        expect(parsed).toMatchObject({ sample, lane, track: 'R2' });
      }),
    );
  });
});

describe('a flow cell in the name', () => {
  it.each([
    ['A1_HWJ2KDSX5_L2_1.fq.gz', 'A1', 2],
    ['A1_22FFLLLT3_S4_L007_R1_001.fastq.gz', 'A1', 7],
    ['A_1-AH7TFCDRXY_R1.fastq.gz', 'A_1', null],
    ['A1.AAC3LKJM5.1.R1.fastq.gz', 'A1', 1],
    ['A1_L003_C6UP4ANXX_R1.fastq.gz', 'A1', 3],
    ['A1_000000000-KL3M9_L001_R1.fastq.gz', 'A1', 1],
    ['A1_V350098765_L04_1.fq.gz', 'A1', 4],
    ['A1_V350098765_1.fq.gz', 'A1_V350098765', null],
    ['A1_HWJ2KDSX5_2_L1_1.fq.gz', 'A1_HWJ2KDSX5_2', 1],
    ['DNA_PATIENT01_L1_1.fq.gz', 'DNA_PATIENT01', 1],
    ['HWJ2KDSX5_L1_1.fq.gz', 'HWJ2KDSX5', 1],
  ])('%s is of %s, lane %s', (file, sample, lane) =>
    expect(parseFastqName(file)).toMatchObject({ sample, lane }),
  );

  it('makes one sample of two flow cells, with each pair of mates together', () => {
    const [one, two] = ['HWJ2KDSX5', 'H7TFCDSX7'].map((cell) =>
      [1, 2].map((mate) => `K_${cell}_L2_${mate}.fq.gz`),
    );
    expect(outline(groupFastqs(files(...one, ...two)))).toEqual([['K', [2, ...two], [2, ...one]]]);
  });
});

describe('groupFastqs', () => {
  it('pairs mates, merges lanes and sets undetermined reads aside', () => {
    const grouping = groupFastqs(
      files(
        'A_S1_L002_R2_001.fastq.gz',
        'A_S1_L001_R1_001.fastq.gz',
        'TUR1_1_2.fq.gz',
        'A_S1_L002_R1_001.fastq.gz',
        'A_S1_L001_R2_001.fastq.gz',
        'TUR1_1_1.fq.gz',
        'Undetermined_S0_L001_R1_001.fastq.gz',
        'lone.fastq.gz',
      ),
    );
    expect(outline(grouping)).toEqual([
      [
        'A',
        [1, 'A_S1_L001_R1_001.fastq.gz', 'A_S1_L001_R2_001.fastq.gz'],
        [2, 'A_S1_L002_R1_001.fastq.gz', 'A_S1_L002_R2_001.fastq.gz'],
      ],
      ['lone', [null, 'lone.fastq.gz', undefined]],
      ['TUR1_1', [null, 'TUR1_1_1.fq.gz', 'TUR1_1_2.fq.gz']],
    ]);
    expect(grouping.undetermined).toHaveLength(1);
  });

  it('names a bare pair after its folder', () => {
    const grouping = groupFastqs(files('run/p1/R1.fastq.gz', 'run/p1/R2.fastq.gz', 'run/p2/R1.fastq.gz'));
    expect(grouping.samples.map(({ name }) => name)).toEqual(['p1', 'p2']);
  });

  it('merges lanes that lie in lane folders', () => {
    const grouping = groupFastqs(files('run/Lane1/A_R1.fq.gz', 'run/Lane2/A_R1.fq.gz'));
    expect(grouping.samples[0].readSets).toHaveLength(2);
  });

  it.each([
    ['twoSamples', ['p1/tumor_L001_R1.fq.gz', 'p2/tumor_L002_R1.fq.gz']],
    ['twoSamples', ['tumor_S1_L001_R1_001.fq.gz', 'tumor_S2_L001_R1_001.fq.gz']],
    ['trackTwice', ['A_R1.fq.gz', 'A_R1.fastq.gz']],
    ['unknownTrack', ['A_R1.fq.gz', 'A_R2.fq.gz', 'A_R3.fq.gz']],
    ['noFirstRead', ['A_R2.fq.gz']],
    ['partlyFilled', ['A_L1_R1.fq.gz', 'A_L1_R2.fq.gz', 'A_L2_R1.fq.gz']],
    ['misnamedPair', ['A_R1.fq.gz', 'B_R2.fq.gz']],
  ])('refuses to guess: %s', (problem, paths) => {
    const grouping = groupFastqs(files(...paths));
    expect(grouping.samples).toEqual([]);
    expect(grouping.refused[0].reason.key).toBe(`core:fastq.${problem}`);
  });

  it("takes a person's word that files are one sample", () => {
    expect(outline(groupFastqs(files('A_R1.fq.gz', 'B_R2.fq.gz'), 'P'))).toEqual([
      ['P', [null, 'A_R1.fq.gz', 'B_R2.fq.gz']],
    ]);
    expect(groupFastqs(files('a/t_R1.fq.gz', 'b/t_R1.fq.gz'), 'P').samples[0].readSets).toHaveLength(2);
  });
});
