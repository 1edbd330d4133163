import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { completeFilter } from '../../../src/core/filter/complete.js';
import { filterToPanel, panelToFilter } from '../../../src/core/filter/panel.js';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { BUILT_IN_PRESETS } from '../../../src/core/filter/presets.js';
import { printFilter } from '../../../src/core/filter/print.js';
import { topClauses } from '../../../src/core/filter/tree.js';
import { arbitraryFilter } from '../../support/filters.js';

const geneList = fc.record(
  {
    kind: fc.constant('list'),
    column: fc.constant('gene'),
    name: fc.string({ minLength: 1, unit: 'grapheme' }),
    version: fc.integer({ min: 1, max: 99 }),
    within: fc.constantFrom('gene', 'mRNA', 'CDS'),
  },
  { requiredKeys: ['kind', 'column', 'name'], noNullPrototype: true },
);
const filters = arbitraryFilter(fc.constantFrom('a', 'b c'), [geneList]);

describe('gene lists and criteria', () => {
  it('survive printing and parsing', () => {
    fc.assert(
      fc.property(filters, (filter) => void expect(parseFilter(printFilter(filter))).toEqual(filter)),
      { seed: 6 },
    );
  });

  it.each([
    ['gene = @cardio', 'character 8: a gene list is written as: gene in @cardio'],
    ['gene in @x within exon', 'character 19: after "within" comes gene, mRNA or CDS.'],
    ['is patogenic', 'character 4: there is no criterion "patogenic". Did you mean pathogenic?'],
    [Array(501).fill('pos = 1').join(' or '), 'at most 500 clauses'],
  ])('point at a mistake: %#', (text, message) => {
    expect(() => parseFilter(text)).toThrow(message);
  });

  it('do not take the column OR for the word', () => {
    expect(printFilter(parseFilter('OR > 5 or OR < 0,2'))).toBe('OR > 5 or OR < 0.2');
  });
});

describe('the filter panel', () => {
  it('takes what it has fields for, and keeps the rest', () => {
    const panel = filterToPanel(
      parseFilter('impact >= MODERATE and gnomad_g_max < 0.01 and gene in @cardio and not clinvar = benign'),
    );
    expect(panel).toMatchObject({
      bounds: { impact: 'MODERATE', gnomadGenomes: 0.01 },
      lists: [{ name: 'cardio' }],
      keepPathogenic: false,
    });
    expect(
      panelToFilter({
        ...panel,
        bounds: { minDepth: 10 },
        keepPathogenic: true,
        genes: ['TTN'],
        within: 'CDS',
      }),
    ).toBe(
      '(gene in @cardio within CDS or gene in (TTN) within CDS) and (read_depth >= 10 or is known_pathogenic) and not clinvar_CLNSIG = benign',
    );
  });

  it("shows a preset's frequencies and models in its fields", () => {
    const { filter } = BUILT_IN_PRESETS.find(({ slug }) => slug === 'recessive');
    expect(filterToPanel(parseFilter(filter))).toMatchObject({
      bounds: { gnomadGenomes: 0.01, gnomadExomes: 0.01 },
      models: ['autosomal_recessive', 'x_recessive', 'compound_het'],
      keepPathogenic: true,
      byFilteringFrequency: true,
    });
  });

  it('loses no clause of any filter, and adds none', () => {
    // The panel writes a choice of one value as a list.
    const spelling = (clause) =>
      printFilter(
        clause.operator === '=' ? { kind: 'in', column: clause.column, values: [clause.value] } : clause,
      );
    const clausesOf = (filter) => topClauses(filter).map(spelling).sort();
    const presets = BUILT_IN_PRESETS.map(({ filter }) => [parseFilter(filter)]);
    fc.assert(
      fc.property(filters, (filter) => {
        expect(clausesOf(parseFilter(panelToFilter(filterToPanel(filter))))).toEqual(clausesOf(filter));
      }),
      { seed: 6, numRuns: 500, examples: presets },
    );
  });
});

it.each([
  ['gnomad_g_m', ['gnomad_g_max']],
  ['impact >= MOD', ['MODIFIER', 'MODERATE']],
  ['pos > 5 a', ['and']],
  ['is comp', ['compound_het']],
  ['gene in @', ['@cardio', '@"Hearing loss"']],
  ['clinvar in (Benign, Path', ['Pathogenic']],
  ['nonsense = ', []],
])('"%s" is completed by %j', (text, words) => {
  expect(completeFilter(text, ['cardio', 'Hearing loss']).words).toEqual(words);
});
