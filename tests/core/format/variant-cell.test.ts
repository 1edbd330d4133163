import { expect, it } from 'vitest';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { vocabularyOf } from '../../../src/core/filter/vocabulary.js';
import { formatCell } from '../../../src/core/format/variant-cell.js';
import { COLUMN_KEYS } from '../../../src/core/variants/columns.js';

/** These are the sources' own names and grades. ClinVar's rarest terms have no texts. */
const AS_WRITTEN = ['hgmd_effect', 'civic_level', 'not_loaded', 'clinvar_CLNSIG'];
const CODED = COLUMN_KEYS.filter((key) => vocabularyOf(key) && !AS_WRITTEN.includes(key));

it.each(CODED)('shows every value of %s in Russian', (key) => {
  const shown = vocabularyOf(key).codes.map((code) => formatCell({ [key]: code }, key, 'ru'));
  expect(shown.filter((text) => !/[а-я]|de novo/i.test(text))).toEqual([]);
});

it('filters by a value as it is shown', () => {
  expect(parseFilter('impact >= умеренное and local = экзон').clauses).toMatchObject([
    { value: 'MODERATE' },
    { value: 'exon' },
  ]);
});

it("words our filters, and leaves another caller's as they are", () => {
  expect(formatCell({ hz: 'het', filter: 'strand_bias&Low_QD' }, 'hz', 'ru')).toMatch(
    /\(перекос по цепям, Low_QD\)$/,
  );
});
