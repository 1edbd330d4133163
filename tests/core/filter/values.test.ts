import { expect, it } from 'vitest';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { printFilter } from '../../../src/core/filter/print.js';
import { usableFilter } from '../../../src/core/filter/saved.js';
import { localOf, TERM_IMPACTS } from '../../../src/genomics/consequences/terms.js';

const read = (text) => printFilter(parseFilter(text)).replaceAll('"', '');

it.each([
  ['consequence = frameshift', 'func = frameshift_variant'],
  ['func in (nonsense, "5′ UTR")', 'func in (stop_gained, 5_prime_UTR_variant)'],
  ['func = миссенс', 'func = missense_variant'],
  ['func = stop_gained&splice_region_variant', 'func = stop_gained&splice_region_variant'],
  ['func ~ splice', 'func ~ splice'],
  ['clinvar = LP', 'clinvar_CLNSIG = Likely_pathogenic'],
  ['clinvar = P/LP', 'clinvar_CLNSIG in (Pathogenic, Likely_pathogenic)'],
  ['clinvar = Benign/Likely_benign', 'clinvar_CLNSIG = Benign/Likely_benign'],
  ['hz = heterozygous', 'hz = het'],
  ['hz ~ homozygous', 'hz ~ hom'],
  ['filter = passed', 'filter = PASS'],
  ['filter = LowQual', 'filter = LowQual'],
  ['models = dominant', 'models in (autosomal_dominant, x_dominant)'],
  ['models != recessive', 'not models in (autosomal_recessive, x_recessive)'],
  ['models = "de novo"', 'models = sporadic'],
  ['hgmd_effect = dm?', 'hgmd_effect = dm?'],
  ['tier <= II', 'tier <= 2'],
  ['dbsnp = 334', 'dbsnp = rs334'],
  ['protein = p.R1699Q', 'protein = p.Arg1699Gln'],
  ['protein in (p.(Arg1699Gln), R213*, r213x)', 'protein in (p.Arg1699Gln, p.Arg213Ter, p.Arg213Ter)'],
  ['protein in (E23Vfs*17, p.Glu23fs, E23Vfs)', 'protein in (p.Glu23ValfsTer17, p.Glu23fs, p.Glu23fs)'],
  ['protein in (F508del, P72P, P72R, V600)', 'protein in (p.Phe508del, p.Pro72=, p.Pro72Arg, p.Val600)'],
  ['protein = E746_A750delELREA', 'protein = p.Glu746_Ala750del'],
  ['protein = L747_P753delinsS', 'protein = p.Leu747_Pro753delinsSer'],
  ['protein = *110Qext*17', 'protein = p.Ter110GlnextTer17'],
  ['protein ~ R1699', 'protein ~ Arg1699'],
  ['cdna = c.68_69delAG', 'cdna = c.68_69del'],
  ['cdna in (NM_007294.4:c.5266dupC, 181t>g)', 'cdna in (c.5266dup, c.181T>G)'],
  ['cdna in (c.1_2delATinsGC, c.-44_-41dupTAAG)', 'cdna in (c.1_2delinsGC, c.-44_-41dup)'],
  ['cdna = c.80+1_80+2del2', 'cdna = c.80+1_80+2del'],
  ['cdna ~ 68_69delAG', 'cdna ~ 68_69del'],
])('%s is read as %s', (text, meaning) => {
  expect(read(text)).toBe(meaning);
});

it.each([
  'likely_pathogenic',
  'LP',
  '4',
  'CLASS4_LIKELYPATHOGENIC',
  'CLASS4_LIKELYPATHOGINIC',
  '"Вероятно патогенный"',
])('xMD >= %s compares the stored class, and is printed spelt rightly', (word) => {
  const filter = parseFilter(`xMD >= ${word}`);
  expect([filter.value, printFilter(filter)]).toEqual([
    'CLASS4_LIKELYPATHOGINIC',
    'xMD >= likely_pathogenic',
  ]);
});

it.each([
  [
    'func = frameshfit_variant',
    'character 8: func cannot be "frameshfit_variant". Did you mean frameshift_variant?',
  ],
  ['clinvar in (P, harmful)', 'character 16: clinvar_CLNSIG cannot be "harmful". It is one of Pathogenic, '],
  ['hz != both', 'It is one of het, hom, hemi'],
  ['hz ~ both', 'It is one of het, hom, hemi'],
  ['filter = PAS', 'It is PASS, or'],
  ['xMD = bad', 'xMD is one of unclassified, benign, likely_benign, vus, likely_pathogenic, pathogenic.'],
  ['cdna = 185delAG', 'Write it like c.68_69del'],
  ['cdna = 5382insC', 'Write it like c.68_69del'],
  ['protein = p.Arg1699Gnl', 'Write it like p.Arg1699Gln'],
  ['ab > 30', 'ab is from 0 to 1'],
  ['tier = 5', 'tier is from 1 to 4'],
])('%s is refused', (text, message) => {
  expect(() => parseFilter(text)).toThrow(message);
});

it('takes every consequence and place that annotation gives', () => {
  for (const term of Object.keys(TERM_IMPACTS)) {
    const text = `func = ${term} and local = ${localOf([term])}`;
    expect(read(text)).toBe(text);
  }
});

it.each([
  ['func in (stop_gained, typo) and pos > 1', 'func in (stop_gained) and pos > 1', 1],
  ['clinvar != benin and (hz = both or pos > 1)', 'pos > 1', 2],
  ['not filter = PAS', '', 1],
  ['filter = PAS and pos > 1', 'filter = PAS and pos > 1', 0],
  ['consequence=frameshift', 'consequence=frameshift', 0],
  ['own_column = 1', 'own_column = 1', 0],
])('the saved filter %s is used as "%s"', (saved, used, warningCount) => {
  const { filter, warnings } = usableFilter(saved);
  expect([filter, warnings.length]).toEqual([used, warningCount]);
});
