import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { translate } from '../../src/core/i18n/translate.js';
import { ruleSetSchema } from '../../src/core/variants/rule-set.js';
import { Annotator } from '../../src/genomics/annotation/annotator.js';
import { assessAcmg, criterionName } from '../../src/genomics/classification/acmg.js';
import { evidenceOf } from '../../src/genomics/classification/evidence.js';
import { parseRuleSet } from '../../src/genomics/classification/rule-sets/parse.js';
import { PUBLISHED_RULE_SETS } from '../../src/genomics/classification/rule-sets/published.js';
import { geneWithExons, resolveName } from '../support/gene-with-exons.js';

const OWN = { panel: 'Our laboratory', version: '1', genes: ['ALPHA'] };
const LOSS = { loss_of_function: true };
const link = (strength, ...inheritance) => [{ strength, inheritance }];

let annotator;
beforeAll(async () => void (annotator = await Annotator.open(await geneWithExons())));
afterAll(() => annotator.close());

/** The criteria that are met, and the class's number. The variant is seen in gnomAD unless `row` says otherwise. */
async function assess(name, rules, { row = {}, ...more } = {}) {
  const [target] = await annotator.annotate([resolveName(annotator, name)]);
  Object.assign(target.row, { not_loaded: 'gnomad_exomes', gnomad_g_max: 0.00001 }, row);
  const evidence = await evidenceOf(annotator, target, rules ? [{ ...OWN, ...rules }] : []);
  const { lines, pathogenClass } = assessAcmg({ ...evidence, neighbours: [], ...more });
  const met = lines.filter(({ suggested }) => suggested.state === 'met');
  return `${met.map(({ code, suggested }) => criterionName(code, suggested.strength)).join(' ')} → ${pathogenClass[5]}`;
}
const known = (protein, more = {}) => ({
  term: 'missense_variant',
  residue: Number(/\d+/.exec(protein)[0]),
  protein,
  isPathogenic: true,
  isCertain: true,
  ...more,
});

describe('the PVS1 tree', () => {
  it.each([
    ['an exon whose skipping breaks the frame', 'c.190+1G>A', LOSS, 'PVS1 → 4'],
    ['a small exon that is skipped in frame', 'c.120+1G>A', LOSS, 'PVS1_Moderate → 3'],
    [
      'the same, with critical residues',
      'c.120+1G>A',
      { ...LOSS, PVS1: { critical: '35' } },
      'PVS1_Strong → 3',
    ],
    ['the last exon but one, whose new stop escapes decay', 'c.390+1G>A', LOSS, 'PVS1_Strong → 3'],
    ['an acceptor with a twin three bases on', 'c.191-2A>C', LOSS, 'PVS1_Moderate → 3'],
    [
      'a site that the rules hold to strong',
      'c.190+1G>A',
      { ...LOSS, PVS1: { splice_site: 'strong' } },
      'PVS1_Strong → 3',
    ],
    ['a late stop', 'c.457G>T', LOSS, 'PVS1_Moderate → 3'],
    [
      'a late stop that the rules count in full',
      'c.457G>T',
      { ...LOSS, PVS1: { very_strong_to: 153 }, PM5_truncating: '1-153' },
      'PVS1 PM5_Supporting → 4',
    ],
    ['a gene that does harm by a gain of function', 'c.4G>T', { loss_of_function: false }, ' → 3'],
  ])('%s', async (_, name, rules, expected) => expect(await assess(name, rules)).toBe(expected));

  it('leaves a site that SpliceAI finds intact to a person', async () =>
    expect(await assess('c.190+2T>C', LOSS, { row: { spliceai: 0.02 } })).toBe(' → 3'));

  it('gives nothing for an end that a benign truncation takes too', async () => {
    const neighbours = [known('p.Glu150Ter', { term: 'stop_gained', isPathogenic: false })];
    expect(await assess('c.457G>T', LOSS, { neighbours })).toBe(' → 3');
  });

  it('adds PS1 for a pathogenic variant of the same site, and not of another', async () => {
    const at = (name) => [
      known('0', { term: 'splice_donor_variant', pos: resolveName(annotator, name).pos }),
    ];
    expect(await assess('c.190+1G>A', LOSS, { neighbours: at('c.190+2T>A') })).toBe(
      'PVS1 PS1_Supporting → 4',
    );
    expect(await assess('c.190+1G>A', LOSS, { neighbours: at('c.120+2T>A') })).toBe('PVS1 → 4');
  });

  const oneNull = [known('p.Glu9Ter', { term: 'stop_gained' })];
  it.each([
    ["ClinGen's haploinsufficiency", { haploinsufficiency: 3 }, 'PVS1 → 4'],
    [
      'a recessive disease with a known null variant',
      { diseases: link('definitive', 'AR'), neighbours: oneNull },
      'PVS1 → 4',
    ],
    ['a dominant one with only that', { diseases: link('definitive', 'AD'), neighbours: oneNull }, ' → 3'],
    [
      'intolerance in a disease gene, with no OMIM',
      { diseases: link('strong', 'AD'), row: { pli: 1 } },
      'PVS1 → 4',
    ],
    [
      'intolerance where the link is refuted',
      { diseases: link('refuted', 'AD'), row: { pli: 1, omim: '100100' } },
      ' → 3',
    ],
  ])('judges the mechanism by %s', async (_, more, expected) =>
    expect(await assess('c.4G>T', null, more)).toBe(expected),
  );
});

describe('a rule set', () => {
  const frequency = { PM2: 0.00002, BS1_supporting: 0.00005, BS1: 0.0001, BA1: 0.001 };
  const MISSENSE = 'c.4G>C';
  it.each([
    [0.00002, 'PM2_Supporting → 3'],
    [0.00003, ' → 3'],
    [0.00005, 'BS1_Supporting → 3'],
    [0.0001, 'BS1 → 2'],
    [0.001, 'BA1 → 1'],
  ])('weighs a frequency of %s', async (gnomad_g_max, expected) =>
    expect(
      await assess(MISSENSE, { frequency, least_benign_points: 2 }, { row: { gnomad_g_max, revel: 0.5 } }),
    ).toBe(expected),
  );

  it("never calls a founder's null variant benign by its low limit", async () =>
    expect(await assess('c.4G>T', { ...LOSS, frequency }, { row: { gnomad_g_max: 0.009 } })).toBe(
      'PVS1 BS1 → 3',
    ));

  const hotspots = [{ strength: 'moderate', residues: '2' }];
  const twoKnown = [known('p.Glu2Lys'), known('p.Glu2Ala')];
  it.each([
    ['its own scores', { revel: { PP3: { supporting: 0.7 }, BP4: {} } }, { row: { revel: 0.99 } }, 'PP3 → 3'],
    ['a cap', { strongest: { PP3: 'moderate' } }, { row: { revel: 0.99 } }, 'PP3_Moderate → 3'],
    ['a criterion that does not apply', { not_applicable: ['PP3'] }, { row: { revel: 0.99 } }, ' → 3'],
    ['a hot spot', { hotspots, PM5_strong: true }, { neighbours: twoKnown }, 'PM1 PM5_Strong → 4'],
    ['an exclusive pair', { hotspots, exclusive: [['PM5', 'PM1']] }, { neighbours: twoKnown }, 'PM5 → 3'],
    [
      'a likely pathogenic neighbour',
      {},
      { neighbours: [known('p.Glu2Lys', { isCertain: false })] },
      'PM5_Supporting → 3',
    ],
    ["another transcript's numbers", { hotspots, transcript: 'NM_9' }, {}, ' → 3'],
    [
      'a change outside its domains',
      { domains: '50-60', BP1: 'strong' },
      { row: { spliceai: 0, revel: 0.99 } },
      'BP1_Strong → 2',
    ],
    ['the same with splicing unknown', { domains: '50-60', BP1: 'strong' }, {}, 'BP1_Moderate → 2'],
    [
      'the same with splicing changed',
      { domains: '50-60', BP1: 'strong' },
      { row: { spliceai: 0.7 } },
      'PP3 → 3',
    ],
  ])('follows %s', async (_, rules, more, expected) =>
    expect(await assess(MISSENSE, rules, more)).toBe(expected),
  );

  it('gives no BP1, without SpliceAI, to a change that makes a donor', async () =>
    expect(await assess('c.12_13delinsGG', { domains: '50-60', BP1: 'strong' })).toBe(' → 3'));

  it('gives BP7 to an intron only outside the splice motifs', async () => {
    const row = { spliceai: 0 };
    expect(await assess('c.120+20C>A', null, { row })).toBe('BP4 BP7 → 2');
    expect(await assess('c.121-20C>A', null, { row })).not.toContain('BP7');
  });

  it('is valid for each panel, and alone for its genes', () => {
    for (const set of PUBLISHED_RULE_SETS) expect(ruleSetSchema.parse(set)).toEqual(set);
    const genes = PUBLISHED_RULE_SETS.flatMap((set) => set.genes);
    expect(new Set(genes).size).toBe(genes.length);
  });

  it.each([
    [{ frequncy: {} }, 'own.json: no such field is known: frequncy.'],
    [{ frequency: { BA1: 5 } }, 'own.json, frequency.BA1: it is over the limit of 1'],
    [
      { frequency: { BS1: 0.01, BA1: 0.001 } },
      'own.json, frequency: PM2 and BS1_supporting must be under BS1',
    ],
    [
      { revel: { PP3: { supporting: 0.2 }, BP4: { supporting: 0.7 } } },
      'own.json, revel: the scores for BP4',
    ],
    [
      { hotspots: [{ strength: 'moderate', residues: '9-3' }] },
      'own.json, hotspots.0.residues: write numbers',
    ],
    [{ not_applicable: ['PM9'] }, 'own.json, not_applicable.0: it must be one of PVS1'],
    [{ version: undefined }, 'own.json, version: it is missing'],
    ['{\n"panel": "x",\n}', 'own.json, line 3'],
  ])('is refused for %j', (given, expected) => {
    const text = typeof given === 'string' ? given : JSON.stringify({ ...OWN, ...given });
    const said = () => {
      try {
        return parseRuleSet(text, 'own.json');
      } catch (error) {
        return translate('en', error);
      }
    };
    expect(said()).toContain(expected);
  });

  it('is read or refused whatever a field holds', () => {
    const field = fc.constantFrom(...Object.keys(ruleSetSchema.shape));
    const isAnswered = (name, value) => {
      try {
        return Boolean(parseRuleSet(JSON.stringify({ ...OWN, [name]: value }), 'own.json'));
      } catch (error) {
        return error instanceof InputError;
      }
    };
    fc.assert(fc.property(field, fc.jsonValue(), isAnswered), { seed: 21, numRuns: 300 });
  });
});
