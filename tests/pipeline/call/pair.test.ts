import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { judgeOrigin } from '../../../src/genomics/calling/origin.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../../src/genomics/synthetic/reads.js';
import { simulateRearranged } from '../../../src/genomics/synthetic/rearranged.js';
import { laboratory, spelt } from '../laboratory.js';

describe('the origin of a call', () => {
  it.each([
    ['none in a deep normal', [100, 500], [0, 100], 'somatic'],
    ['none in eight molecules', [100, 500], [0, 8], 'somatic'],
    ['none in seven', [100, 500], [0, 7], 'unknown'],
    ['no read', [100, 500], [0, 0], 'unknown'],
    ['one in twelve', [250, 500], [1, 12], 'unknown'],
    ['a driver, with 5% of tumour in the normal', [250, 500], [3, 100], 'somatic'],
    ['a driver, with 15% of tumour in a deep normal', [250, 500], [150, 2000], 'somatic'],
    ['a subclone and one misread molecule', [10, 500], [1, 100], 'somatic'],
    ['the same low level in both', [30, 500], [6, 100], 'shared'],
    ['a clone of blood cells', [10, 500], [12, 100], 'shared'],
    ['a biased heterozygote whose other copy is lost', [450, 500], [44, 200], 'shared'],
    ['a heterozygote', [240, 500], [48, 100], 'germline'],
    ['a heterozygote in a thin normal', [240, 500], [3, 5], 'germline'],
    ['a homozygote', [499, 500], [100, 100], 'germline'],
    ['the other copy lost', [425, 500], [48, 100], 'loh'],
    ['its own copy lost', [0, 500], [48, 100], 'loh'],
    ['a tumour too thin to show a loss', [5, 6], [48, 100], 'germline'],
  ])('with %s', (_, tumour, normal, status) => {
    const count = ([carriers, depth]) => ({ carriers, depth });
    expect(judgeOrigin(count(tumour), count(normal))).toBe(status);
  });
});

describe('a tumour and its normal', () => {
  const chr1 = new Random(20).bases(5000);
  const targets = [{ chrom: 'chr1', start: 300, end: 4500 }];
  const lab = laboratory({ chr1 }, targets);
  const [driver, inherited, kept, lost, clone, neighbour, beside, unread] = [
    600, 900, 1200, 1500, 1800, 2100, 2101, 4000,
  ].map((pos) => lab.snv('chr1', pos));
  const indel = lab.allele('chr1', 2400, 15, '');
  const at = (fraction, ...alleles) => alleles.map((allele) => ({ ...allele, fraction }));
  const germline = at(0.5, inherited, kept, lost, neighbour, unread);
  const tumour = [
    ...at(0.5, driver, inherited, neighbour, beside, unread),
    ...at(0.9, kept),
    ...at(0.3, indel),
    ...at(0.12, clone),
  ];
  const readsOf = (name, people, covered) => [
    lab.fastq(
      name,
      simulateReads({ seed: 2, genome: lab.genome, people, design: { targets: covered }, depth: 100 }),
    ),
  ];
  let pair, alone;

  beforeAll(async () => {
    const people = [
      { variants: [...germline, ...at(0.12, clone)], share: 0.96 },
      { variants: tumour, share: 0.04 },
    ];
    const blood = await lab.analyse({
      profile: 'fast',
      reads: readsOf('blood', people, [{ ...targets[0], end: 3000 }]),
    });
    const normal = { name: 'blood', bam: blood.result('reads.bam'), index: blood.result('reads.bam.bai') };
    const recipe = {
      type: 'somat',
      profile: 'fast',
      reads: readsOf('tumour', [{ variants: tumour }], targets),
    };
    [pair, alone] = await Promise.all([lab.analyse({ ...recipe, normal }), lab.analyse(recipe)]);
  });

  it('passes only what is somatic, though the normal has some tumour in it', () => {
    expect(spelt(pair.passed)).toEqual(spelt([driver, beside, indel]));
    expect(pair.callOf(driver)).toMatchObject({ somatic_status: 'somatic', flags: null, hz: null });
    expect(pair.callOf(driver).normal_allele_depth).toBeGreaterThan(0);
  });

  it('keeps every other call, with its reason', () => {
    expect([inherited, kept, lost, clone, unread].map(pair.callOf)).toMatchObject([
      { somatic_status: 'germline', filter: 'germline', flags: 'in_normal', hz: 'het' },
      { somatic_status: 'loh', filter: 'germline', hz: 'het' },
      { somatic_status: 'loh', filter: 'germline', flags: 'only_in_normal&in_normal', allele_depth: 0 },
      { somatic_status: 'shared', filter: 'shared_with_normal' },
      { somatic_status: 'unknown', filter: 'unknown_origin', normal_depth: 0, normal_ab: null },
    ]);
  });

  it('does not write a somatic change and an inherited neighbour as one', () => {
    expect(alone.calls.find(({ pos }) => pos === neighbour.pos).alt).toHaveLength(2);
    expect([neighbour, beside].map((allele) => pair.callOf(allele).somatic_status)).toEqual([
      'germline',
      'somatic',
    ]);
  });

  it("takes the tumour's fingerprint from its own reads", () => {
    const { het, hom, known } = JSON.parse(readFileSync(pair.result('fingerprint.json'), 'utf8')).contigs[
      '1'
    ];
    expect(het).toContain(inherited.pos - 1);
    expect([...het, ...hom, ...known]).not.toContain(lost.pos - 1);
  });
});

it('tells an acquired large event from an inherited one', async () => {
  const stretch = (start, end) => ({ chrom: 'chr1', start, end });
  const targets = [stretch(900, 1100), stretch(3900, 4100)];
  const lab = laboratory({ chr1: new Random(21).bases(6000) }, targets);
  const inherited = [stretch(0, 1000), stretch(2000, 6000)];
  const readsOf = (name, otherCopy) => {
    const copies = [inherited, otherCopy].map((pieces) => ({
      genome: lab.genome,
      chromosomes: [pieces],
      depth: 40,
    }));
    return [lab.fastq(name, simulateRearranged(copies, { seed: 3, design: { targets } }))];
  };
  const blood = await lab.analyse({ profile: 'fast', reads: readsOf('blood', [stretch(0, 6000)]) });
  const { calls } = await lab.analyse({
    type: 'somat',
    profile: 'fast',
    reads: readsOf('tumour', [stretch(0, 4000), stretch(5000, 6000)]),
    normal: { name: 'blood', bam: blood.result('reads.bam'), index: blood.result('reads.bam.bai') },
  });
  expect(calls.filter(({ alt }) => alt === '<DEL>')).toMatchObject([
    { somatic_status: 'germline', filter: 'germline' },
    { somatic_status: 'somatic', filter: 'PASS', normal_allele_depth: 0 },
  ]);
});
