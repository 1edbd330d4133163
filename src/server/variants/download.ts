import { open, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import type { Column } from '../../core/variants/columns.js';
import type { AnalysedSample } from '../analyses/results.js';
import type { Context } from '../http/handler.js';
import { quoteName, quoteText } from './duckdb.js';
import { Parameters } from './engine.js';
import { openView } from './joins.js';
import type { Selection } from './selection.js';

export type TableFormat = 'tsv' | 'json' | 'ndjson';

const COPY_OPTIONS: Record<TableFormat, string> = {
  tsv: "format csv, delimiter '\t', quote '', escape '', header true",
  json: 'format json, array true',
  ndjson: 'format json',
};

/** Text stays one cell of text: it holds no tab or line end, and does not begin as a spreadsheet's formula does. */
function tsvCell(key: string, { type }: Column): string {
  const name = quoteName(key);
  if (type !== 'text' && type !== 'terms') return name;
  const guard = `case when length(${name}) > 1 and ${name}[1] in ('=', '+', '-', '@', '"') then '''' else '' end`;
  return `${guard} || regexp_replace(${name}, '[[:cntrl:]]', ' ', 'g') as ${name}`;
}

/** All but those that compare the variant with the project or with other variants, unless the selection reads them. */
export function defaultColumns({ columns, needs }: Selection): string[] {
  const isNeeded = (origin: string) => needs.some((key) => columns[key]?.origin === origin);
  return Object.entries(columns)
    .filter(([key, { origin }]) =>
      origin === 'cohort' || origin === 'rank'
        ? isNeeded(origin)
        : key !== 'compound_het' || needs.includes(key),
    )
    .map(([key]) => key);
}

/**
 * Every matching variant. DuckDB writes them to a file first, so that the server's memory does not grow with the
 * rows and a slow reader holds no query open.
 */
export async function downloadVariants(
  context: Context,
  result: AnalysedSample,
  selection: Selection,
  { format, columns, signal }: { format: TableFormat; columns?: string[]; signal?: AbortSignal },
): Promise<Readable> {
  const keys = columns ?? defaultColumns(selection);
  const selected = keys.map((key) => {
    const column = selection.column('columns', key);
    return format === 'tsv' ? tsvCell(key, column) : quoteName(key);
  });
  const { view, forPage } = await openView(context, result, selection, keys);
  const path = await context.variants.temporaryPath();
  try {
    await context.variants.use(async (bench) => {
      await view.create(bench, forPage);
      const parameters = new Parameters();
      const rows = `select * from variants where ${selection.where(parameters)} order by ${selection.orderBy}`;
      await bench.run(
        `copy (select ${selected.join(', ')} from (${rows})) to ${quoteText(path)} (${COPY_OPTIONS[format]})`,
        parameters,
      );
    }, signal);
    return (await open(path)).createReadStream({ highWaterMark: 1 << 20 });
  } finally {
    // An open file can be read on after its name is gone.
    await rm(path, { force: true });
  }
}
