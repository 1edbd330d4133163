import { describe, expect, it } from 'vitest';
import { estimateContamination } from '../../../src/genomics/quality/contamination.js';
import { fingerprintRegions, makeFingerprint } from '../../../src/genomics/quality/fingerprint.js';
import { fingerprintComparer } from '../../../src/genomics/quality/relatedness.js';
import { judgeSex } from '../../../src/genomics/quality/sex.js';
import { countBases, subtractIntervals } from '../../../src/genomics/intervals.js';
import { childOf, population, randomPerson } from '../../../src/genomics/synthetic/people.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { callOf } from '../../pipeline/qc/support.js';

const snvs = (count, spacing, chrom = 'chr1') =>
  Array.from({ length: count }, (_, index) => ({ chrom, pos: 1 + index * spacing, ref: 'A', alt: 'G' }));

describe('fingerprints', () => {
  const random = new Random(2);
  const everywhere = [{ chrom: 'chr1', start: 0, end: 1e9 }];
  const printOf = ({ variants }, covered = everywhere, assembly = 'GRCh38') =>
    makeFingerprint(
      assembly,
      variants.map((each) => callOf(each)),
      covered,
    );
  const relation = async (a, b) => (await fingerprintComparer([a, b], (print) => print))(a, b).relation;
  const family = (sites) => {
    const [father, mother, stranger] = [1, 2, 3].map(() => randomPerson(random, sites));
    const [child, sibling] = [1, 2].map(() => childOf(random, sites, father, mother));
    return { father, mother, stranger, child, sibling, grandchild: childOf(random, sites, child, stranger) };
  };
  const large = family(population(random, snvs(6000, 20_000)));
  const small = family(population(random, snvs(200, 300)));

  it.each([
    ['child', 'child', 'same'],
    ['child', 'mother', 'parent_child'],
    ['child', 'sibling', 'siblings'],
    ['grandchild', 'father', 'second_degree'],
    ['father', 'mother', 'unrelated'],
  ])('of a large panel tell %s and %s as %s', async (a, b, expected) =>
    expect(await relation(printOf(large[a]), printOf(large[b]))).toBe(expected),
  );

  it('know a tumour for its own person whatever it has lost or gained, and never for a relative', async () => {
    const mutations = snvs(600, 200_000).map((each) => ({ ...each, pos: each.pos + 7, fraction: 0.4 }));
    const lost = large.child.variants.flatMap((each, at) => {
      if (each.fraction === 1 || each.pos > 60e6) return each;
      return at % 2 ? { ...each, fraction: 1 } : [];
    });
    const variants = [...lost, ...mutations].sort((a, b) => a.pos - b.pos);
    const tumour = { ...printOf({ variants }), isTumour: true };
    expect(await relation(printOf({ variants }), printOf(large.child))).not.toBe('same');
    expect(await relation(tumour, printOf(large.child))).toBe('same');
    for (const relative of [large.mother, large.sibling, large.stranger])
      expect(await relation(printOf(relative), tumour)).not.toMatch(/same|unknown/);
  });

  it('of one gene claim no more than they can', async () => {
    expect(await relation(printOf(small.child), printOf(small.child))).toBe('possibly_same');
    expect(await relation(printOf(small.child), printOf(small.mother))).toBe('different');
    expect(await relation(printOf({ variants: [] }), printOf({ variants: [] }))).toBe('unknown');
  });

  it('do not take an unread base for the reference', async () => {
    const half = { variants: large.child.variants.filter(({ pos }) => pos < 6e7) };
    expect(
      await relation(printOf(large.child), printOf(half, [{ chrom: 'chr1', start: 0, end: 6e7 - 1 }])),
    ).toBe('same');
    expect(await relation(printOf(large.father, null), printOf(large.mother))).toBe('different');
    expect(await relation(printOf(large.child, null), printOf(large.child))).toBe('same');
    expect(await relation(printOf(large.child), printOf(large.child, everywhere, 'GRCh37'))).toBe('unknown');
  });

  it("take a genome's windows from among an exome's", () => {
    const [exome, genome] = [40e6, 200e6].map((end) =>
      fingerprintRegions([{ chrom: 'chr1', start: 0, end }]),
    );
    expect(countBases(genome) / 6e6).toBeCloseTo(1, 1);
    expect(
      subtractIntervals(
        genome.filter(({ end }) => end <= 40e6),
        exome,
      ),
    ).toEqual([]);
  });
});

describe('estimateContamination', () => {
  /** Read counts at the first person's SNVs. `shift` moves a site's fraction, as a tumour does. */
  function counted({
    share = 0,
    depth = 60,
    sites = 1500,
    withFrequencies = false,
    shift = (fraction) => fraction,
  }) {
    const random = new Random(7);
    const known = population(random, snvs(sites, 1000));
    const [person, other] = [randomPerson(random, known), randomPerson(random, known)];
    const others = new Map(other.variants.map(({ pos, fraction }) => [pos, fraction]));
    return person.variants.map(({ fraction, ...site }) => {
      const chance = (1 - share) * shift(fraction, site) + share * (others.get(site.pos) ?? 0);
      const altReads = Array.from({ length: depth }).filter(() => random.chance(chance * 0.9997)).length;
      const frequency = withFrequencies ? known[(site.pos - 1) / 1000].frequency : null;
      return { ...site, altReads, refReads: depth - altReads, otherReads: 0, frequency };
    });
  }

  it.each([0, 0.03, 0.1])('finds a share of %f with and without frequencies', (share) => {
    for (const withFrequencies of [false, true])
      expect(
        Math.abs(estimateContamination(counted({ share, withFrequencies }), 'germ').percent - 100 * share),
      ).toBeLessThan(2);
  });

  it('gives a heavy mixture an interval that holds the truth', () => {
    const [low, high] = estimateContamination(counted({ share: 0.25 }), 'germ').interval;
    expect([low > 15, low <= 25, high >= 25]).toEqual([true, true, true]);
  });

  it('holds at the depth of amplicons', () => {
    expect(
      estimateContamination(counted({ share: 0.03, depth: 5000, sites: 200 }), 'germ').percent,
    ).toBeCloseTo(3, 0);
  });

  it('is unknown with few sites', () => {
    expect(estimateContamination(counted({ sites: 30 }), 'germ')).toMatchObject({
      percent: null,
      reason: 'few_sites',
    });
  });

  it("does not take a tumour's lost alleles for another person", () => {
    const lost =
      (upTo) =>
      (fraction, { pos, haplotype }) =>
        fraction === 1 || pos > upTo ? fraction : haplotype === 1 ? 0.92 : 0.08;
    expect(
      estimateContamination(counted({ depth: 300, shift: lost(900_000) }), 'somat').percent,
    ).toBeLessThan(1);
    expect(estimateContamination(counted({ depth: 300, shift: lost(Infinity) }), 'somat').reason).toBe(
      'tumour_imbalance',
    );
  });
});

describe('judgeSex', () => {
  const onX = (het, hom, spacing) =>
    snvs(het + hom, spacing, 'chrX').map((site, index) =>
      callOf({ ...site, fraction: index < het ? 0.5 : 1 }),
    );

  it.each([
    ['a heterozygous X', onX(10, 10, 1e6), null, null, 'germ', 'female'],
    ['a homozygous X', onX(0, 20, 1e6), null, null, 'germ', 'male'],
    ['one homozygous gene', onX(0, 20, 500), 1, null, 'germ', 'unknown'],
    ['one homozygous gene at half depth', onX(0, 20, 500), 0.5, null, 'germ', 'male'],
    ['only a Y', [], null, 0.5, 'germ', 'male'],
    ['only the lack of a Y', [], null, 0, 'germ', 'female'],
    ['two X and a Y', onX(10, 10, 1e6), 1, 0.5, 'germ', 'unknown'],
    ['one X and no Y', onX(0, 20, 1e6), 0.5, 0, 'germ', 'unknown'],
    ['a tumour without a Y', [], null, 0, 'somat', 'unknown'],
    ['a tumour with a homozygous X', onX(0, 20, 1e6), null, null, 'somat', 'unknown'],
  ])('judges %s', (_, calls, x, y, type, sex) =>
    expect(judgeSex(calls, { x_depth_ratio: x, y_depth_ratio: y }, type).sex).toBe(sex),
  );
});
