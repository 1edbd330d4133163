import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { definitionOf, FREQUENCY_EXCEPTIONS, FULLY_ANNOTATED } from '../../../src/core/filter/criteria.js';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { printFilter } from '../../../src/core/filter/print.js';
import { COLUMNS } from '../../../src/core/variants/columns.js';
import { compileFilter, sortValueOf } from '../../../src/server/results/variants/compile-filter.js';
import { readParquet } from '../../../src/server/results/parquet/duckdb.js';
import { Parameters, VariantEngine, EncodedParameters } from '../../../src/server/results/parquet/engine.js';
import { writeParquet } from '../../../src/server/results/parquet/parquet.js';
import { scratch } from '../../support/files.js';
import { arbitraryFilter, evaluate } from '../../support/filters.js';

/** Each row is named for what is special about it. */
const ROWS = {
  common: {
    gnomad_g_max: 0.3,
    clinvar_CLNSIG: 'Benign',
    impact: 'LOW',
    read_depth: 40,
    exon: '2-3',
    omim: '114480',
    gene: 'A',
    genes: 'A',
  },
  absent: { impact: 'HIGH', read_depth: 40, gene: 'B', genes: 'B&C', flags: 'low_depth' },
  notLoaded: {
    not_loaded: 'clinvar&gnomad_genomes&hgmd&omim',
    impact: 'MODERATE',
    read_depth: 5,
    gene: 'D',
    genes: 'D',
  },
  zero: {
    gnomad_g_max: 0,
    clinvar_CLNSIG: 'Pathogenic/Likely_pathogenic|risk_factor',
    impact: 'UNKNOWN',
    gene: 'E',
    genes: 'E',
  },
  conflict: {
    chrom: 'chrM',
    gnomad_g_max: 0.001,
    clinvar_CLNSIG: 'Conflicting_classifications_of_pathogenicity',
    impact: 'MODIFIER',
    read_depth: 9,
  },
};

let engine, path;
beforeAll(async () => {
  // DuckDB would read these as a pattern and as a partition.
  const scratchFolder = scratch();
  path = join(scratchFolder, "it's [a]=b*.parquet");
  const calls = Object.values(ROWS).map((row, index) => ({
    chrom: 'chr1',
    pos: index + 1,
    ref: 'A',
    alt: 'C',
    ...row,
  }));
  await writeParquet([calls], { path, scratchFolder, extra: [] });
  engine = new VariantEngine({ home: scratchFolder, VARYA_QUERY_MEMORY_MB: 256, VARYA_CORES: 1 });
});
afterAll(() => engine.close());

async function passing(text) {
  const parameters = new EncodedParameters();
  const where = compileFilter(parseFilter(text), COLUMNS, parameters);
  const rows = await engine.use((bench) =>
    bench.rows(
      `select ordinal from (select *, null::VARCHAR as "xMD" from ${readParquet([path])}) where ${where} order by ordinal`,
      parameters,
    ),
  );
  return rows.map(({ ordinal }) => Object.keys(ROWS)[ordinal]).join(' ');
}

it.each([
  ['gnomad_g_max', 'asc', 'absent zero conflict common notLoaded'],
  ['gnomad_g_max', 'desc', 'common conflict zero absent notLoaded'],
  ['gnomad_g_faf', 'asc', 'absent zero conflict common notLoaded'],
])('sorts by %s %s with absent as the rarest, and not loaded last', async (key, direction, expected) => {
  const { sql } = sortValueOf(key, COLUMNS[key], FULLY_ANNOTATED);
  const rows = await engine.use((bench) =>
    bench.rows(`select ordinal from ${readParquet([path])} order by ${sql} ${direction} nulls last`),
  );
  expect(rows.map(({ ordinal }) => Object.keys(ROWS)[ordinal]).join(' ')).toBe(expected);
});

describe('a filter', () => {
  it.each([
    ['gnomad_g_max < 0,01', 'absent notLoaded zero conflict'],
    ['gnomad_g_max > 0.01', 'common notLoaded'],
    ['not gnomad_g_max < 0.01', 'common notLoaded'],
    ['gnomad_g_max = 0', 'notLoaded zero'],
    ['clinvar = benign', 'common notLoaded'],
    ['not clinvar = benign', 'absent notLoaded zero conflict'],
    ['clinvar != benign', 'absent notLoaded zero conflict'],
    ['clinvar = benign or read_depth > 100', 'common notLoaded zero'],
    ['clinvar = benign and read_depth > 10', 'common'],
    ['not has clinvar', 'absent notLoaded'],
    ['clinvar = pathogenic', 'notLoaded zero'],
    ['clinvar = "likely pathogenic"', 'notLoaded zero'],
    ['clinvar in (risk_factor, Benign)', 'common notLoaded zero'],
    ['clinvar ~ conflicting', 'notLoaded conflict'],
    ['impact >= moderate', 'absent notLoaded zero'],
    ['read_depth >= 10', 'common absent zero'],
    ['flags = low_depth', 'absent'],
    ['gene = c', 'absent'],
    ['gene in (a, C)', 'common absent'],
    ['chrom = MT or chrom in (2, chr3)', 'conflict'],
    ['pos in (1, 3)', 'common notLoaded'],
    ['is clinvar', 'notLoaded zero'],
    ['is known_pathogenic', 'zero'],
    ['not is known_pathogenic', 'common absent notLoaded conflict'],
    ['is omim or gnomad_g_max > 0.0005', 'common notLoaded conflict'],
    [`gene = "'; drop table variants; --"`, ''],
  ])('%s keeps: %s', async (text, expected) => {
    expect(await passing(text)).toBe(expected);
  });

  it('gives the same rows in SQL as a plain evaluation, after printing and parsing', async () => {
    const text = fc.constantFrom('benign', 'Likely pathogenic', 'pathogenic', 'risk', '2-3', `it's "x"`, '%');
    await fc.assert(
      fc.asyncProperty(arbitraryFilter(text), async (filter) => {
        const expected = Object.keys(ROWS).filter((name) => evaluate(filter, ROWS[name]) !== false);
        expect(await passing(printFilter(filter))).toBe(expected.join(' '));
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

it('a frequency exception is what its definition says, in any gene of the variant', async () => {
  const rows = [
    ...FREQUENCY_EXCEPTIONS.map(([gene, cdna]) => ({ gene, genes: gene, cdna })),
    { gene: 'OTHER', genes: 'OTHER&hfe', cdna: 'c.845G>A' },
    { gene: 'HFE', cdna: 'c.845G>A' },
    { gene: 'GJB2', genes: 'GJB2', cdna: 'c.845G>A' },
    { gene: 'HFE', genes: 'HFE', cdna: 'c.1A>G' },
    { cdna: 'c.845G>A' },
    {},
  ];
  const scratchFolder = scratch();
  const file = join(scratchFolder, 'exceptions.parquet');
  const calls = rows.map((row, at) => ({ chrom: 'chr1', pos: at + 1, ref: 'A', alt: 'C', ...row }));
  await writeParquet([calls], { path: file, scratchFolder, extra: [] });
  for (const text of ['is frequency_exception', definitionOf('frequency_exception', FULLY_ANNOTATED)]) {
    const parameters = new Parameters();
    const where = compileFilter(parseFilter(text), COLUMNS, parameters);
    const query = `select pos from ${readParquet([file])} where ${where} order by pos`;
    const found = await engine.use((bench) => bench.rows(query, parameters));
    expect(found, text).toEqual(calls.slice(0, -4).map(({ pos }) => ({ pos })));
  }
});
