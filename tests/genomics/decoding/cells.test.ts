import { describe, expect, it } from 'vitest';
import { splitCells } from '../../../src/genomics/decoding/cells.js';

describe('splitCells', () => {
  it.each([
    ['a separator in quotes', 'a,"b,c",d', ',', ['a', 'b,c', 'd']],
    ['a doubled quote', '"a ""b""";c', ';', ['a "b"', 'c']],
    ['a quote inside a cell', 'PHEN="a,b"', ',', ['PHEN="a', 'b"']],
    ['a quote that is never closed', 'a,"b,c', ',', ['a', '"b', 'c']],
    ['runs of white space', ' a \t"b c"  d ', ' ', ['a', 'b c', 'd']],
  ])('reads %s', (_, line, separator, cells) => expect(splitCells(line, separator)).toEqual(cells));

  it('stops at its limit', () => expect(splitCells(`"a"${',b'.repeat(9)}`, ',', 3)).toHaveLength(3));
});
