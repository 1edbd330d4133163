import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { z } from 'zod';
import { COVERAGE_ROWS, type CoverageRow, type CoverageTable } from '../../core/analysis/coverage.js';
import { plainText } from '../../core/format/plain-text.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { RESULT_FILES } from '../job.js';

/** In the result folder of an analysis that had reads. */
export const COVERAGE_FILES: Record<CoverageTable, string> = {
  targets: RESULT_FILES.coverage,
  genes: 'coverage-genes.tsv',
  exons: 'coverage-exons.tsv',
  gaps: 'coverage-gaps.tsv',
  /** This one is an annotation run's, since it changes with the sample's references. */
  copies: 'coverage-copies.tsv',
};

const ROWS_PER_WRITE = 2000;
/** A spreadsheet would run a cell that begins so as a formula. */
const FORMULA = /^[=+\-@'"]./;

/** In the file's order. */
export function coverageColumns(table: CoverageTable): { name: string; isText: boolean }[] {
  const fields = Object.entries<z.ZodType>(COVERAGE_ROWS[table].shape);
  return fields.map(([name, schema]) => ({ name, isText: !schema.safeParse(0).success }));
}

export function formatCell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  return (FORMULA.test(value) ? "'" : '') + plainText(value);
}

export function writeCoverageTable<Table extends CoverageTable>(
  folder: string,
  table: Table,
  rows: Iterable<CoverageRow<Table>>,
): Promise<void> {
  return writeCoverageBatches(folder, table, [rows]);
}

export async function writeCoverageBatches<Table extends CoverageTable>(
  folder: string,
  table: Table,
  batches: AsyncIterable<Iterable<CoverageRow<Table>>> | Iterable<CoverageRow<Table>>[],
): Promise<void> {
  const columns = coverageColumns(table).map(({ name }) => name);
  async function* text() {
    let lines = [columns.join('\t')];
    for await (const rows of batches)
      for (const row of rows as Iterable<Record<string, string | number | null>>) {
        if (lines.length >= ROWS_PER_WRITE) {
          yield `${lines.join('\n')}\n`;
          lines = [];
        }
        lines.push(columns.map((column) => formatCell(row[column] ?? null)).join('\t'));
      }
    yield `${lines.join('\n')}\n`;
  }
  await pipeline(text(), createWriteStream(join(folder, COVERAGE_FILES[table])));
}

/** The rows of a table that `writeCoverageTable` wrote, in batches. */
export async function* readCoverageTable<Table extends CoverageTable>(
  path: string,
): AsyncIterable<CoverageRow<Table>[]> {
  const tables = Object.keys(COVERAGE_ROWS) as CoverageTable[];
  const textColumns = new Set(
    tables.flatMap(coverageColumns).flatMap(({ name, isText }) => (isText ? name : [])),
  );
  let columns: string[] | undefined;
  const toRow = (line: string) => {
    const row: Record<string, string | number | null> = {};
    line.split('\t').forEach((cell, index) => {
      const column = columns![index]!;
      row[column] = cell === '' ? null : textColumns.has(column) ? cell.replace(/^'(?=.)/, '') : Number(cell);
    });
    return row as CoverageRow<Table>;
  };
  for await (const { lines } of readLines({ path, name: path })) {
    columns ??= lines.shift()?.split('\t');
    yield lines.map(toRow);
  }
}
