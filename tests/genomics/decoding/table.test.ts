import { describe, expect, it } from 'vitest';
import { parseDecimal, parseWholeNumber } from '../../../src/genomics/decoding/numbers.js';
import { readTable } from '../../../src/genomics/decoding/table.js';
import { source, windows1251, workbook, zip } from '../../support/text-files.js';

const read = (content) =>
  readTable(source(content), {
    headings: { id: ['sample id', 'номер'], name: ['name', 'ФИО'], note: ['note'] },
    required: ['id', 'name'],
  });

describe('readTable', () => {
  it.each([
    ['tabs', 'sample id\tname\n007\tИванова, А.\n'],
    ['commas and quotes', 'Sample_ID,NAME\n007,"Иванова, А."\n'],
    ['semicolons, Russian headings in another order', windows1251('ФИО;Номер\r\nИванова, А.;007\r\n')],
    ['a title and empty rows', 'Run 5, plate 2;;\n;;\nname;sample id;\n\nИванова, А. ; 007;\n;;\n'],
    ["Excel's separator line", 'sep=;\nsample id;name\n007;Иванова, А.\n'],
    ['a repeated header', 'sample id\tname\n007\tИванова, А.\nsample id\tname\n'],
    ['XLSX', workbook([['Plate 2'], [], ['Name', 'Sample ID'], ['Иванова, А.', '007']])],
  ])('reads %s', async (_, content) => {
    expect((await read(content)).rows.map(({ values }) => values)).toEqual([
      { id: '007', name: 'Иванова, А.' },
    ]);
  });

  it('numbers rows by line, across a cell of several lines, and lists unknown headings', async () => {
    const { rows, ignored } = await read('sample id,name,nite\n1,"a\nb",x\n\n2,c,y\n');
    expect(rows.map(({ line }) => line)).toEqual([2, 5]);
    expect(ignored).toEqual(['nite']);
  });

  it.each([
    ['no header', 'a,b\n1,2\n', 'no header row with these columns: sample id, name'],
    ['an unquoted separator', 'sample id,name\n1,Smith, J\n', 'line 2: “J” stands past the last column'],
    ['an unclosed quote', 'sample id,name\n1,"Smith\n2,Jones\n', 'line 2: a quotation mark'],
    ['a ZIP that is no workbook', zip({ 'a.txt': 'text' }), 'not a readable XLSX'],
    ['XLS', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'Save it as XLSX'],
  ])('refuses %s', (_, content, text) => expect(read(content)).rejects.toThrow(text));
});

describe('numbers', () => {
  it.each([
    '1200000',
    '1 200 000',
    '1\u00A0200\u00A0000',
    '1,200,000',
    '1.200.000',
    '1200000.0',
    '1.200000E+06',
    '1200000,00',
  ])('reads %s', (text) => expect(parseWholeNumber(text)).toBe(1_200_000));
  it.each(['', '-5', '12.5', '1,20', '1.23E+08', '0x10', '9'.repeat(20)])(
    'refuses “%s” as a whole number',
    (text) => expect(parseWholeNumber(text)).toBeUndefined(),
  );
  it('reads a decimal comma', () =>
    expect(['0,01', '0.01', '1e-2', 'x'].map(parseDecimal)).toEqual([0.01, 0.01, 0.01, undefined]));
});
