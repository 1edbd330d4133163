// Sound files, damaged at random. A reader may give a result or an InputError, and nothing else.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { translate } from '../../../src/core/i18n/translate.js';
import { openFasta } from '../../../src/genomics/formats/fasta/open-fasta.js';
import { inspectFile } from '../../../src/genomics/formats/inspect.js';
import { readOntology } from '../../../src/genomics/phenotype/ontology.js';
import { readConstraint } from '../../../src/genomics/sources/tables/constraint.js';
import { readHpo } from '../../../src/genomics/sources/tables/diseases.js';
import { readHgnc } from '../../../src/genomics/sources/tables/hgnc.js';
import { FASTA, tabbed } from '../../support/annotation.js';
import { HGNC } from '../../support/clinic.js';
import { scratch } from '../../support/files.js';
import { HOSTILE_TEXTS } from '../../support/hostile.js';
import { READERS } from '../../support/readers.js';
import { save } from '../../support/saving.js';
import { source, workbookOf } from '../../support/text-files.js';

const RUNS = { numRuns: Number(process.env.VARYA_FUZZ_RUNS ?? 50) };
const TOKENS = [
  ...'\t\n\r;,"| #=<>.-/[]:%&\0\uFEFF',
  ...[
    '""',
    '1e999',
    '-1',
    '9'.repeat(30),
    'NaN',
    '%zz',
    '&#x110000;',
    '&#0;',
    '[Data]',
    'sep=',
    '#CHROM',
    '</row>',
  ],
  ...HOSTILE_TEXTS,
];

const edits = fc.array(
  fc.record({
    at: fc.noBias(fc.integer({ min: 0, max: 99_999 })),
    cut: fc.constantFrom(0, 0, 1, 1, 3, 10, 10_000),
    added: fc.oneof(fc.constantFrom('', ...TOKENS), fc.uint8Array({ maxLength: 3 })),
  }),
  { minLength: 1, maxLength: 3 },
);

const damaged = (content) =>
  edits.map((all) =>
    all.reduce((bytes, { at, cut, added }) => {
      const place = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, place), Buffer.from(added), bytes.subarray(place + cut)]);
    }, Buffer.from(content)),
  );

const survives = (read, files) =>
  fc.assert(
    fc.asyncProperty(files, async (bytes) => {
      await read(source(bytes)).catch((error) => {
        if (!(error instanceof InputError)) throw error;
        for (const language of ['en', 'ru']) expect(translate(language, error)).toContain('file.txt');
      });
    }),
    RUNS,
  );

const savings = (table) =>
  fc.oneof(
    ...['tabs', 'tabs', 'commas', 'spaces', 'UTF-16', 'gzip', 'XLSX'].map((way) => damaged(save(table, way))),
  );

it.each(Object.entries(READERS))('the reader of a %s', (_, table) => survives(table.read, savings(table)));

it('telling the kind of a file', () =>
  survives(inspectFile, fc.oneof(...Object.values(READERS).map(savings))));

it("a workbook's XML", () => {
  const sheet =
    '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>46054</v></c><c t="inlineStr"><is><t>&amp;_x000D_</t></is></c></row>';
  const parts = {
    'sharedStrings.xml': '<sst><si><t>chr1</t></si></sst>',
    'styles.xml':
      '<s><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>',
  };
  const books = fc.oneof(
    damaged(sheet).map((xml) => workbookOf(xml, parts)),
    ...Object.entries(parts).map(([name, xml]) =>
      damaged(xml).map((bad) => workbookOf(sheet, { ...parts, [name]: bad })),
    ),
  );
  return survives(READERS.BED.read, books);
});

const home = scratch();
async function readFasta({ path }) {
  (await openFasta(path, home)).bytes.close();
}

it.each([
  ['FASTA', FASTA, readFasta],
  ["HGNC's table", HGNC, readHgnc],
  ["HPO's table", tabbed('ncbi_gene_id gene_symbol hpo_id', '22 BETA HP:0000007'), (file) => readHpo([file])],
  ["gnomAD's constraint", tabbed('gene transcript pLI oe_lof_upper', 'A ENST1 0.9 0.2'), readConstraint],
  [
    'OBO',
    '[Term]\nid: HP:0000002\nname: Tall\nsynonym: "High" EXACT []\nis_a: HP:0000001 ! All\n',
    (file) => readOntology([file]),
  ],
])('the reader of %s', async (_, text, read) => {
  await read(source(text));
  await survives(read, fc.oneof(damaged(text), damaged(text), damaged(gzipSync(text))));
});
