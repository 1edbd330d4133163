import { describe, expect, it } from 'vitest';
import { biomarkerSettingsSchema } from '../../src/core/analysis/biomarkers.js';
import { measureBurden, poissonLimits } from '../../src/genomics/biomarkers/burden.js';
import { measureInstability } from '../../src/genomics/biomarkers/instability.js';
import { estimatePurity } from '../../src/genomics/biomarkers/purity.js';
import { assessTumourCopies } from '../../src/genomics/copy-number/tumour-genes.js';
import { readSampleTable } from '../../src/genomics/formats/sample-table.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { scratchFile } from '../support/files.js';

const settings = biomarkerSettingsSchema.parse({});
const stated = (percent: number) => ({ percent, source: 'stated' });
const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

describe('burden', () => {
  const bases = (end: number) => [{ chrom: '1', start: 0, end }];
  let next = 0;
  const calls = (count: number, fields = {}) =>
    times(count, () => ({
      chrom: 'chr1',
      pos: (next += 100),
      ref: 'C',
      alt: 'T',
      ab: 0.2,
      somatic_status: null,
      ...fields,
    }));
  const measure = (given: object[], more = {}) =>
    measureBurden({
      calls: given,
      territory: { coding: bases(2e6), deep: bases(1e6) },
      hasNormal: false,
      hasPopulation: true,
      purity: stated(40),
      settings,
      ...more,
    });

  it('has the limits of the Poisson tables', () => {
    expect(poissonLimits(10).map((limit) => limit.toFixed(1))).toEqual(['4.8', '18.4']);
    expect(poissonLimits(0).map((limit) => limit.toFixed(1))).toEqual(['0.0', '3.7']);
  });

  it('counts somatic events where the reads are deep, over those megabases alone', () => {
    const ignored = [
      ...calls(50, { gnomad_e_max: 0.2 }),
      ...calls(5, { ab: 0.02 }),
      ...calls(5, { ab: 0.5, flags: 'probable_germline' }),
      ...calls(1, { pos: 1_500_000 }),
    ];
    const counted = calls(12);
    const neighbour = { ...counted.at(-1), pos: next + 1 };
    expect(measure([...ignored, ...counted, neighbour])).toMatchObject({
      biomarker: 'tmb_high',
      tmb: 12,
      tmb_megabases: 1,
    });
  });

  it.each([
    ['small_panel', { territory: { coding: bases(5e4), deep: bases(5e4) } }],
    ['shallow', { territory: { coding: bases(2e6), deep: bases(5e5) } }],
    ['no_genes', { territory: null }],
    ['no_germline_filter', { hasPopulation: false }],
    ['low_purity', { purity: stated(10) }],
  ])('gives no figure for %s', (note, more) => {
    const found = measure(calls(3), more);
    expect([found.biomarker, found.biomarker_notes, found.tmb]).toEqual(['not_assessed', note, undefined]);
  });

  it('is not called low in a pure tumour whose mutations look inherited', () => {
    const clonal = calls(30, { ab: 0.45, flags: 'probable_germline' });
    const found = measure(clonal, { purity: stated(90) });
    expect([found.biomarker, found.tmb_upper > 30]).toEqual(['indeterminate', true]);
    const paired = clonal.map((call) => ({ ...call, somatic_status: 'somatic' }));
    expect(measure(paired, { hasNormal: true })).toMatchObject({ biomarker: 'tmb_high', tmb: 30 });
  });
});

it("estimates purity from the highest clone, past a subclone and a mutation's lost other copy", () => {
  expect(estimatePurity([0.42, 0.21, 0.2, 0.19, 0.22, 0.18, 0.05, 0.06, 0.05, 0.04, 0.05, 0.06])).toBe(40);
  expect(estimatePurity([0.2, 0.21])).toBeNull();
});

describe('instability', () => {
  /** Each molecule slips several times over, more in a longer run, so that the library's lengths are spread as real ones are. */
  function specimens(seed: number, { purity = 0.2, unstableShare = 0, slippage = 1, sites = 60 }) {
    const random = new Random(seed);
    const read = (length: number, depth: number, slip: number, alleleOf: () => number) => {
      const molecules = Array(2 * length).fill(0);
      for (let left = depth; left > 0; left--) {
        let seen = alleleOf();
        const rate = (slip * (seen - 9)) / 200;
        for (let cycle = 0; cycle < 8; cycle++) if (random.chance(rate)) seen += random.chance(0.75) ? -1 : 1;
        molecules[seen]++;
      }
      return molecules;
    };
    const both = times(sites, (at) => {
      const length = random.integer(12, 25);
      const alleles = times(
        2,
        () => length + (random.chance(0.15) ? random.pick([-3, -2, -1, -1, 1, 1, 2, 3]) : 0),
      );
      const lost = random.chance(unstableShare) ? Math.round(length / 4) : 0;
      const inTumour = () =>
        random.pick(alleles) - (lost && random.chance(purity) ? lost + random.integer(-1, 1) : 0);
      return [read(length, 300, slippage, inTumour), read(length, 100, 1, () => random.pick(alleles))].map(
        (molecules) => ({ site: `1:${at}`, length, molecules }),
      );
    });
    return {
      own: both.map(([own]) => own),
      normal: both.map(([, normal]) => normal),
      purity: stated(100 * purity),
    };
  }
  const verdicts = (plan) =>
    new Set(
      times(4, (seed) => specimens(seed, plan)).flatMap((given) =>
        [given.normal, null].map(
          (normal) => measureInstability({ ...given, normal, otherNormals: [], settings }).biomarker,
        ),
      ),
    );

  it.each([
    ['msi_stable', {}],
    ['msi_stable', { slippage: 1.7 }],
    ['msi_high', { unstableShare: 0.6 }],
    ['msi_high', { unstableShare: 0.6, purity: 0.95 }],
    ['not_assessed', { sites: 10 }],
    ['not_assessed', { purity: 0.05 }],
  ])('is %s for %o, with a normal and without', (verdict, plan) => {
    expect(verdicts(plan)).toEqual(new Set([verdict]));
  });
});

describe('copies of genes', () => {
  const random = new Random(1);
  const bins = times(120, (at) => ({
    chrom: at >= 110 ? 'X' : '1',
    start: 1000 * at,
    end: 1000 * at + 150,
    inheritedAs: at >= 110 ? 'X' : 'autosome',
    gc: 0.3 + 0.3 * random.fraction(),
    gene: `G${Math.floor(at / 10)}`,
    isHomologous: false,
  }));
  const baits = bins.map(() => 800 * Math.exp(random.normal(0, 0.3)));
  /** `copiesAt` gives a bin's copies in a tumour cell, where they are not the usual. */
  function sample(purity = 0, copiesAt = (_gene: string, _at: number) => undefined, sex = 'female') {
    const slope = random.normal(0, 1);
    const counts = Uint32Array.from(bins, ({ gene, gc, chrom }, at) => {
      const usual = chrom === 'X' && sex === 'male' ? 1 : 2;
      const copies = purity * (copiesAt(gene, at) ?? usual) + (1 - purity) * usual;
      const mean = ((baits[at] * copies) / 2) * Math.exp(slope * (gc - 0.45) + random.normal(0, 0.05));
      return random.normal(mean, Math.sqrt(mean));
    });
    return { counts, sex, isNormal: purity === 0 };
  }
  const normals = times(4, () => sample());
  const assess = (own, references, purity) => assessTumourCopies(bins, own, references, { purity, settings });
  const named = ({ events }) =>
    events.map(
      ({ biomarker, first, last, isCertain }) => `${biomarker} ${first}-${last}${isCertain ? '' : '?'}`,
    );

  it("finds an amplification and losses, and takes neither a gain, one lost copy nor a man's X for one", () => {
    const own = sample(
      0.5,
      (gene, at) => (at >= 52 && at < 56 ? 0 : { G0: 12, G1: 0, G2: 1, G3: 4 }[gene]),
      'male',
    );
    const found = assess(own, normals, stated(50));
    expect(named(found)).toEqual(['amplification 0-9', 'homozygous_loss 10-19', 'homozygous_loss 52-55']);
    expect(Math.abs(found.events[0].copies - 12)).toBeLessThan(1);
    expect([found.amplification_not_assessed, found.loss_not_assessed]).toEqual([[], []]);
  });

  it('is not misled by references of which most are amplified', () => {
    const tumours = [8, 14, 20, 30, 50, 2, 2, 2].map((copies) =>
      sample(0.5, (gene) => ({ G0: copies })[gene]),
    );
    expect(
      named(
        assess(
          sample(0.5, (gene) => ({ G0: 12 })[gene]),
          tumours,
          stated(50),
        ),
      ),
    ).toEqual(['amplification 0-9']);
    expect(named(assess(sample(0.5), tumours, stated(50)))).toEqual([]);
  });

  it('does not assess a gene that every reference has amplified', () => {
    const tumours = times(6, () => sample(0.5, (gene) => ({ G0: 16 })[gene]));
    const found = assess(sample(0.5), tumours, stated(50));
    expect([named(found), found.amplification_not_assessed]).toEqual([[], ['G0']]);
  });

  it('needs no other people beside the matched normal, and says so where it has neither', () => {
    const own = sample(0.5, (gene) => ({ G0: 12 })[gene]);
    expect(named(assess(own, [{ ...sample(), isMatched: true }], stated(50)))).toEqual(['amplification 0-9']);
    expect(assess(own, normals.slice(2), stated(50)).summary.verdict).toBe('too_few_references');
  });

  it('passes only what holds at any purity where that is unknown, and then excludes nothing', () => {
    const found = assess(
      sample(0.4, (gene) => ({ G0: 30, G1: 8, G2: 0 })[gene]),
      normals,
      null,
    );
    expect(named(found)).toEqual(['amplification 0-9', 'amplification 10-19?', 'homozygous_loss 20-29?']);
    expect(found.amplification_not_assessed).toHaveLength(11);
  });

  it('says that a loss could not have been seen in little tumour', () => {
    const found = assess(sample(0.2), normals, stated(20));
    expect([found.amplification_not_assessed.length, found.loss_not_assessed.length > 10]).toEqual([0, true]);
  });
});

it("reads a patient table's tumour content as a percentage or a share, and refuses what could be either", async () => {
  const cells = ['40', '40 %', '0,4', '1%', 'n/a', '1', '30-50', '140'];
  const text = ['Sample;Tumour content, %', ...cells.map((cell, at) => `S${at};${cell}`)].join('\n');
  const { rows } = await readSampleTable({ path: scratchFile('patients.csv', text), name: 'patients.csv' });
  expect(
    rows.map(({ values, problems }) => (problems.length > 0 ? 'refused' : values.tumour_purity)),
  ).toEqual([40, 40, 40, 1, undefined, 'refused', 'refused', 'refused']);
});
