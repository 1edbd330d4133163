import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { translate } from '../../../src/core/i18n/translate.js';
import { inspectFile } from '../../../src/genomics/formats/inspect.js';
import { READERS } from '../../support/readers.js';
import { save, WAYS } from '../../support/saving.js';
import { source } from '../../support/text-files.js';

const CHOICES = Object.values(WAYS).map(Object.keys);

describe.each(Object.entries(READERS))('%s', (_, table) => {
  async function check(...names) {
    const file = source(save(table, ...names));
    expect(await table.read(file)).toMatchObject(table.expected);
    expect((await inspectFile(file)).kind).toBe(table.kind);
  }

  it.each(['UTF-8', ...CHOICES.flatMap((names) => names.slice(1))])('is read alike with %s', (name) =>
    check(name),
  );

  it('is read alike with any mixture of these', () =>
    fc.assert(
      fc.asyncProperty(fc.tuple(...CHOICES.map((names) => fc.constantFrom(...names))), (names) =>
        check(...names),
      ),
      { numRuns: Number(process.env.VARYA_FUZZ_RUNS ?? 40) },
    ));
});

const withCell = (table, row, column, cell) => ({
  ...table,
  rows: table.rows.with(row, table.rows[row].with(column, cell)),
});
const inEnglish = (messages) => messages.map((message) => translate('en', message)).join();

describe.each(['semicolons', 'XLSX'])('with %s, the cell is named for', (way) => {
  it.each(['1-Mar', '01.мар', 'Sep-09', '2026-03-01', 46082])(
    'a gene that became the date %s',
    async (date) => {
      const [genes, mutations] = [READERS['gene list'], READERS['mutation import']];
      await expect(genes.read(source(save(withCell(genes, 1, 0, date), way)))).rejects.toThrow(
        /line 3, column 1.*is a date/,
      );
      const withGene = withCell({ ...mutations, english: mutations.english.with(6, 'gene') }, 1, 6, date);
      const [, { problems }] = await mutations.read(source(save(withGene, way)));
      expect(inEnglish(problems)).toMatch(/ine 3.*gene.*is a date/);
    },
  );

  it('a region named after such a gene', async () => {
    const { warnings } = await inspectFile(source(save(withCell(READERS.BED, 0, 3, '1-Mar'), way)));
    expect(inEnglish(warnings)).toMatch(/line 2, column 4.*is a date/);
  });

  it('a date that can be read two ways', async () => {
    const table = withCell(READERS['sample import'], 0, 2, '01/02/2026');
    const [{ values, problems }] = await table.read(source(save(table, way)));
    expect(values.admission_date).toBeUndefined();
    expect(inEnglish(problems)).toMatch(/ine 2.*admission_date.*01\/02\/2026/);
  });
});
