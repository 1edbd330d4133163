import fc from 'fast-check';
import { buffer } from 'node:stream/consumers';
import readIndependently from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { readRows } from '../../../src/genomics/decoding/rows.js';
import { writeTable } from '../../../src/server/platform/file-writers/table-writers.js';
import { source, workbookOf } from '../../support/text-files.js';

const PARTS = {
  'styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
    <numFmt numFmtId="165" formatCode="dd\\.mm\\.yyyy"/><numFmt numFmtId="166" formatCode="0.0&quot; days&quot;"/></numFmts>
    <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`,
  'sharedStrings.xml':
    '<sst><si><t>A &amp; Б</t></si><si><r><t>BR</t></r><r><rPr><b/></rPr><t>CA1</t></r><rPh><t>guide</t></rPh></si></sst>',
};
const read = (data, parts = {}) => readRows(source(workbookOf(data, { ...PARTS, ...parts })));
const bookWith = (xml) => ({ 'workbook.xml': `<workbook xmlns:r="r">${xml}</workbook>` });

describe('a workbook', () => {
  it.each([
    ['a shared string', '<c t="s"><v>0</v></c>', 'A & Б'],
    ['text in several fonts', '<c t="s"><v>1</v></c>', 'BRCA1'],
    ['a date', '<c s="1"><v>46054</v></c>', '2026-02-01'],
    ['a date and time in its own format', '<c s="3"><v>46054.75</v></c>', '2026-02-01'],
    ['a number with a word that holds a d', '<c s="4"><v>12</v></c>', '12'],
    ['an id whose format shows zeros', '<c s="2"><v>42</v></c>', '00042'],
    ["a formula's value", '<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>', '0.3'],
    ["a formula's error", '<c t="e"><f>NA()</f><v>#N/A</v></c>', '#N/A'],
  ])('gives %s', async (_, cell, text) => {
    expect(await read(`<row r="7">${cell}</row>`)).toEqual([{ line: 7, cells: [text] }]);
  });

  it('counts days from 1904 where it says so', async () => {
    const book = bookWith('<workbookPr date1904="1"/><sheets><sheet r:id="rId1"/></sheets>');
    expect((await read('<row><c s="1"><v>44592</v></c></row>', book))[0].cells).toEqual(['2026-02-01']);
  });

  it('is read from its first visible sheet', async () => {
    const parts = {
      ...bookWith('<sheets><sheet state="hidden" r:id="a"/><sheet r:id="b"/></sheets>'),
      '_rels/workbook.xml.rels':
        '<R><Relationship Id="a" Target="worksheets/sheet1.xml"/><Relationship Id="b" Target="/xl/b.xml"/></R>',
      'b.xml': '<worksheet><row><c><v>2</v></c></row></worksheet>',
    };
    expect((await read('<row><c><v>1</v></c></row>', parts))[0].cells).toEqual(['2']);
  });

  it('expands no entity of a DTD', async () => {
    const strings = '<!DOCTYPE sst [<!ENTITY a "expanded">]><sst><si><t>&a;</t></si></sst>';
    const rows = await read('<row><c t="s"><v>0</v></c></row>', { 'sharedStrings.xml': strings });
    expect(rows[0].cells).toEqual(['&a;']);
  });

  it('that Varya wrote is read as another library reads it', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.stringMatching(/^[=<0a][ -~а-я]{0,9}[&"я]$/), fc.integer()), { minLength: 1 }),
        async (rows) => {
          const bytes = await buffer(writeTable([rows], 'xlsx'));
          expect((await readIndependently(bytes))[0].data).toEqual(rows);
          expect((await readRows(source(bytes))).map(({ cells }) => cells)).toEqual(
            rows.map((cells) => cells.map(String)),
          );
        },
      ),
      { numRuns: 15 },
    ));
});
