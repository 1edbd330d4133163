import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseGeneList, readGeneList } from '../../../src/genomics/formats/gene-list.js';
import { readMutationTable } from '../../../src/genomics/formats/mutation-table.js';
import { readPed } from '../../../src/genomics/formats/ped.js';
import { hasSharedData, sharedData } from '../../support/files.js';
import { source } from '../../support/text-files.js';

/** The ways in which one table is saved. */
const saving = fc.record({
  separator: fc.constantFrom('\t', ';', ','),
  end: fc.constantFrom('\n', '\r\n', '\n\n'),
  title: fc.constantFrom('', 'Exported by the laboratory\n'),
  encode: fc.constantFrom(
    (text) => text,
    (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  ),
});
const saved = (rows, { separator, end, title, encode }) =>
  source(encode(title + rows.map((cells) => cells.join(separator) + end).join('')));
const RUNS = { seed: 6, numRuns: 40 };

describe('a PED file', () => {
  it('gives the same people however it is saved, with or without a header', async () => {
    const names = fc.uniqueArray(fc.stringMatching(/^0\d{2}[A-Z]$/), { minLength: 3, maxLength: 3 });
    const header = fc.constantFrom(
      [],
      [['#Family ID', 'Individual ID', 'Paternal ID', 'Maternal ID', 'Sex', 'Phenotype']],
    );
    await fc.assert(
      fc.asyncProperty(names, header, saving, async ([child, father, mother], top, way) => {
        const rows = [
          ...top,
          ['F', child, father, mother, 2, 2],
          ['F', father, 0, 0, 1, 1],
          ['F', mother, 0, 0, 2, -9],
        ];
        expect(await readPed(saved(rows, way))).toMatchObject([
          { name: child, father, mother, sex: 'female', affected: true },
          { name: father, father: null, sex: 'male', affected: false },
          { name: mother, mother: null, affected: null },
        ]);
      }),
      RUNS,
    );
  });

  it('may have its columns in any order, in Russian', async () => {
    expect(await readPed(source('Пол;Мать;Образец;Отец\nжен.;M1;Дочь;\n'))).toMatchObject([
      { name: 'Дочь', father: null, mother: 'M1', sex: 'female' },
    ]);
  });

  it.each([
    ['F a 0 0 3 1\nF b 0 0 1 1', 'line 1: the sex is "3"'],
    ['F a 0 0 1 1\nF b 0 0\n', 'line 2: a row needs'],
    ['F a 0 0 1 1\nG a 0 0 1 1', 'line 2: a is already on line 1'],
    ['F c m f 1 2\nF m 0 0 2 1', 'line 1: the parent m has the other sex'],
    ['F a 0 0 1 1.7', 'the status is "1.7"'],
    ['Nothing here', 'no pedigree rows'],
  ])('is refused with the place: %j', async (text, message) => {
    await expect(readPed(source(text))).rejects.toThrow(message);
  });

  it.runIf(hasSharedData)("is read from other projects' files", async () => {
    const rows = await readPed(source(readFileSync(sharedData('samplesheets/quartet.ped'))));
    expect(rows.map(({ father, affected }) => [father !== null, affected])).toEqual([
      [false, false],
      [false, false],
      [true, false],
      [true, true],
    ]);
  });
});

describe('a gene list', () => {
  const symbols = ({ genes }) => genes.map(({ given }) => given);

  it('gives the same genes however it is saved', async () => {
    const genes = fc.array(
      fc.constantFrom('BRCA1', 'C12orf65', 'MT-ND1', 'TTN', 'NKX2-5', 'MARCH1', 'SEPT9'),
      { minLength: 1 },
    );
    const layouts = fc.constantFrom(
      (names) => names.map((name) => [name]),
      (names) => [names],
      (names) => [['Ген'], ...names.map((name) => [name])],
      (names) => [['Comment', 'GENE SYMBOL'], ...names.map((name) => ['seen twice', name])],
    );
    await fc.assert(
      fc.asyncProperty(genes, layouts, saving, async (names, layout, way) => {
        expect(symbols(await readGeneList(saved(layout(names), way)))).toEqual(names);
      }),
      RUNS,
    );
  });

  it("takes PanelApp's genes with their ids, and says what it leaves out", async () => {
    const rows = [
      ['Entity Name', 'Entity type', 'Gene Symbol', 'Sources(; separated)', 'HGNC', 'GEL_Status'],
      ['C12orf65', 'gene', 'C12orf65', 'Expert Review Green;Literature', 'HGNC:26784', '3'],
      ['TTN', 'gene', 'TTN', 'Literature', 'HGNC:12403', '1'],
      ['DMPK_CTG', 'str', 'DMPK', 'Literature', 'HGNC:2933', '3'],
    ];
    const file = source(rows.map((cells) => cells.join('\t')).join('\n'));
    expect(symbols(await readGeneList(file))).toEqual(['C12orf65', 'TTN']);
    expect(await readGeneList(file, true)).toMatchObject({
      genes: [{ given: 'C12orf65', hgncId: 'HGNC:26784' }],
      warnings: [
        { key: 'review:geneList.notGreen' },
        { key: 'review:geneList.notGene', params: { line: 4 } },
      ],
    });
  });

  it.each(['1-Mar', '09.сен', 'Sep-09', '2024-03-01', '01.03.2024', '45352'])(
    'names the cell that became the date %s',
    (text) => {
      expect(() => parseGeneList(`TTN\nTP53\t${text}`, 'list')).toThrow(
        `list, line 2, column 2: "${text}" is a date`,
      );
    },
  );

  it.each(['atm, apc, brca1', 'atm apc brca1', 'Atm; apc; brca1', 'atm\tapc\tbrca1', 'Atm Apc Brca1'])(
    'keeps the first line %j',
    async (line) => {
      const text = `${line}\nTP53\n`;
      for (const list of [parseGeneList(text, 'list'), await readGeneList(source(text))])
        expect(symbols(list).join().toUpperCase()).toBe('ATM,APC,BRCA1,TP53');
    },
  );

  it('refuses a symbol typed with a Cyrillic letter', () => {
    expect(() => parseGeneList('TTN\nВRCA1', 'list')).toThrow('line 2, column 1: "ВRCA1" is no gene symbol');
  });
});

it('a mutation table gives the same variants and classes however it is saved', async () => {
  const classes = { LP: 'CLASS4_LIKELYPATHOGINIC', 3: 'CLASS3_VUS', патогенный: 'CLASS5_PATHOGENIC' };
  const variants = fc.array(
    fc.tuple(fc.integer({ min: 1, max: 2e8 }), fc.constantFrom(...Object.keys(classes))),
    { minLength: 1 },
  );
  await fc.assert(
    fc.asyncProperty(variants, saving, async (given, way) => {
      const rows = [
        ['Class', 'POS', 'chrom', 'Ref', 'Alt'],
        ...given.map(([pos, name]) => [name, pos, 'chr1', 'A', 'AT']),
      ];
      const table = await readMutationTable(saved(rows, way));
      expect(table.rows.map(({ name, values }) => [name, values.pathogen_class])).toEqual(
        given.map(([pos, name]) => [
          expect.stringMatching(new RegExp(`^chr1\\W${pos}\\WA\\WAT$`)),
          classes[name],
        ]),
      );
    }),
    RUNS,
  );
});

it.each(['\t', ', '])(
  'a mutation table parted by %j is not split at the spaces of its texts',
  async (separator) => {
    const rows = [
      'variant|artifact ab|class|conclusion',
      ...Array(9).fill('rs1|<0.2|5.0|Патогенный вариант'),
    ];
    const table = await readMutationTable(source(rows.join('\n').replaceAll('|', separator)));
    expect(table.rows[0]).toMatchObject({
      name: 'rs1',
      values: { pathogen_class: 'CLASS5_PATHOGENIC', germ_conclusion: 'Патогенный вариант' },
      problems: [],
    });
  },
);
