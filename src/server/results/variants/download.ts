import { open, rm, type FileHandle } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { variants } from '../../../core/contract/variants.js';
import type { Column } from '../../../core/variants/columns.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import { quoteName, quoteText } from '../parquet/duckdb.js';
import { Parameters, type DuckDbSession } from '../parquet/engine.js';
import { requireResult, type AnalysedSample } from '../published/results.js';
import type { VariantReader } from './column-providers.js';
import { openView } from './joins.js';
import { Selection } from './selection.js';

export type TableFormat = 'tsv' | 'json' | 'ndjson';

/** A sort holds all of its rows, so a table in the genome's order is made from so many stored rows at a time. */
const PART_ROWS = 131_072;

const copyOptions = (format: TableFormat, isFirst: boolean) =>
  format === 'tsv' ? `format csv, delimiter '\t', quote '', escape '', header ${isFirst}` : 'format json';

/** Text stays one cell of text: it holds no tab or line end, and does not begin as a spreadsheet's formula does. */
function tsvCell(key: string, { type }: Column): string {
  const name = quoteName(key);
  if (type !== 'text' && type !== 'terms') return name;
  return `regexp_replace(regexp_replace(${name}, '\\p{Cc}', ' ', 'g'), '^([-=+@"].)', '''\\1') as ${name}`;
}

async function* joined(files: FileHandle[]): AsyncIterable<Buffer> {
  for (const file of files) yield* file.createReadStream({ highWaterMark: 1 << 20 });
}

/** From one JSON value a line. */
async function* asArray(lines: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  yield Buffer.from('[\n');
  let owed = '';
  for await (const chunk of lines) {
    const text = owed + chunk.toString('latin1').replaceAll('\n', ',\n');
    owed = text.endsWith('\n') ? ',\n' : '';
    yield Buffer.from(text.slice(0, text.length - owed.length), 'latin1');
  }
  yield Buffer.from('\n]\n');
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
 * Every matching variant. DuckDB writes them to files first, so that the server's memory does not grow with the
 * rows and a slow reader holds no query open.
 */
export async function downloadVariants(
  context: VariantReader,
  result: AnalysedSample,
  selection: Selection,
  {
    format,
    columns,
    signal,
    partRows = PART_ROWS,
  }: { format: TableFormat; columns?: string[]; signal?: AbortSignal; partRows?: number },
): Promise<Readable> {
  const keys = columns ?? defaultColumns(selection);
  const selected = keys.map((key) => {
    const column = selection.column('columns', key);
    return format === 'tsv' ? tsvCell(key, column) : quoteName(key);
  });
  const { view, forGenes, forPage } = await openView(context, result, selection, keys);
  const isInStoredOrder = selection.sortKeys.length === 0;
  const rowsEach = isInStoredOrder ? partRows : Number.MAX_SAFE_INTEGER;
  const files: FileHandle[] = [];
  const closeAll = () => Promise.allSettled(files.map((file) => file.close()));

  async function writePart(duckDb: DuckDbSession, first: number): Promise<void> {
    const parameters = new Parameters();
    const range = `ordinal >= ${first} and ordinal < ${first + rowsEach}`;
    const chosen = `from variants where ${range} and ${selection.where(parameters)} order by ${selection.orderBy}`;
    // Before a sort, a cell is made once for each distinct value; but a column must be sorted by its own values.
    const rows = `select ${selected.join(', ')} ${isInStoredOrder ? chosen : `from (${chosen})`}`;
    const path = await context.variants.temporaryPath();
    try {
      await duckDb.run(
        `copy (${rows}) to ${quoteText(path)} (${copyOptions(format, first === 0)})`,
        parameters,
      );
      files.push(await open(path));
    } finally {
      // An open file can be read on after its name is gone.
      await rm(path, { force: true });
    }
  }
  try {
    await context.variants.use(async (duckDb) => {
      await view.create(duckDb, [...forGenes, ...forPage]);
      for (let first = 0; first === 0 || first < result.run.variants_count; first += rowsEach) {
        signal?.throwIfAborted();
        await writePart(duckDb, first);
      }
    }, signal);
  } catch (error) {
    await closeAll();
    throw error;
  }
  const bytes = format === 'json' ? asArray(joined(files)) : joined(files);
  return Readable.from(bytes, { objectMode: false }).once('close', () => void closeAll());
}

export async function variantsFile(
  context: VariantReader,
  input: ParsedInputOf<typeof variants.download>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof variants.download>> {
  const result = await requireResult(context, input.sample_id);
  const selection = new Selection(result, input);
  await selection.resolveGenes(context);
  return {
    type: input.format === 'tsv' ? 'text/tab-separated-values; charset=utf-8' : 'application/json',
    name: `${result.sample.name}.variants.${input.format}`,
    open: () => downloadVariants(context, result, selection, { ...input, signal: closed }),
  };
}
