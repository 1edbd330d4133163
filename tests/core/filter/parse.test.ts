import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { printFilter } from '../../../src/core/filter/print.js';
import { FilterError } from '../../../src/core/filter/scanner.js';
import { arbitraryFilter } from '../../support/filters.js';

describe('parseFilter', () => {
  it.each([
    ['IMPACT>=moderate AND Gnomad_g_max<0,01', 'impact >= MODERATE and gnomad_g_max < 0.01'],
    [
      'gene = A or gene = B and not clinvar == benign',
      'gene = A or (gene = B and not clinvar_CLNSIG = benign)',
    ],
    ["gene not in (A,B; 'it''s')", `not gene in (A, B, "it's")`],
    ['cdna = c.68A>G', 'cdna = "c.68A>G"'],
    ['pos in (1,2)', 'pos in (1, 2)'],
    ['(has dbsnp)', 'has dbsnp'],
  ])('reads %s', (text, printed) => {
    expect(printFilter(parseFilter(text))).toBe(printed);
  });

  it('keeps every row for an empty filter', () => {
    expect(parseFilter('  ')).toBeNull();
  });

  it.each([
    ['gene = A and impcat = HIGH', 'character 14: there is no column "impcat". Did you mean impact?'],
    ['read_depth > 1.5', 'character 14: read_depth takes a whole number.'],
    ['ab > 1e999', 'character 6: ab takes a number.'],
    ['impact > severe', 'character 10: impact is one of'],
    ['gene > A', 'character 6: gene cannot be compared with >.'],
    ['gene = A:B', "character 8: a gene's name cannot hold a colon."],
    ['(gene = A', 'character 10: expected a closing bracket.'],
    ['gene = A gene = B', 'character 10: expected "and"'],
    ['constructor = 1', 'no column "constructor"'],
    ['('.repeat(5000), 'nested deeper than 32'],
    ['x'.repeat(100_001), 'at most 100000 characters'],
  ])('points at mistake %#', (text, message) => {
    expect(() => parseFilter(text)).toThrow(message);
  });

  it('gives back any tree that was printed', () => {
    fc.assert(
      fc.property(arbitraryFilter(fc.string({ unit: 'grapheme' })), (filter) => {
        expect(parseFilter(printFilter(filter))).toEqual(filter);
      }),
    );
  });

  it('answers any text with a tree or a FilterError', () => {
    const piece = fc.constantFrom(
      'gene',
      'ab',
      'not',
      'and',
      'in',
      '(',
      ')',
      ',',
      '"',
      '=',
      '<',
      '1',
      ' ',
      'я',
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        try {
          parseFilter(pieces.join(' '));
        } catch (error) {
          expect(error).toBeInstanceOf(FilterError);
        }
      }),
      { numRuns: 1000 },
    );
  });
});
