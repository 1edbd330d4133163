import { createWriteStream } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ExtraColumn } from '../../../core/analysis/reference.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import { COLUMNS, type Column, type ColumnType } from '../../../core/variants/columns.js';
import { canonicalContig, type AnnotatedCall, type VariantRow } from '../../../core/variants/variant.js';
import type { MeasuredFinding } from '../../../genomics/annotation/measured-findings.js';
import { openDuckDb, quotePath, quoteText, readParquet, SQL_TYPES } from './duckdb.js';
import { IS_SET_ASIDE, NOTABLE_FILE, NOTABLE_FROM_VARIANTS } from './notable.js';

export const PARQUET_FILE = 'variants.parquet';

/** Rises when a stored column changes its meaning. A new column needs no new version: each run lists its own. */
export const SCHEMA_VERSION = 1;

/** Beside the registry's: the row's place in the genome's order, its key, its canonical contig, and two JSON lists. */
const FRAME = { ordinal: 'BIGINT', id: 'VARCHAR', contig: 'VARCHAR', transcripts: 'JSON', evidence: 'JSON' };

const WRITER_MEMORY_MB = 768;
/** Several batches, so that annotation does not wait for each write. */
const WAITING_BYTES = 1 << 20;
/** A page of rows unpacks every group that holds one of them, so groups are small. */
const FILE_OPTIONS = 'format parquet, compression zstd, row_group_size 16384';

type Finding = AnnotatedCall | MeasuredFinding;

export interface ParquetFacts {
  columns: Record<string, ColumnType>;
  variantsCount: number;
  /** The sources that were not loaded for at least one row. */
  notLoaded: string[];
}

function storedColumns(extra: ExtraColumn[]): Record<string, ColumnType> {
  const stored = Object.entries<Column>(COLUMNS).filter(
    ([, { origin }]) => origin === 'call' || origin === 'annotation',
  );
  return Object.fromEntries([
    ...stored.map(([key, { type }]) => [key, type] as const),
    ...extra.map(({ name, type }) => [name, type] as const),
  ]);
}

const PLAIN_TEXT = /^[ !#-[\]-~]*$/;

/** As `JSON.stringify`, which takes longer to begin than to write a short value. */
function toJson(value: unknown): string {
  if (typeof value === 'string' && PLAIN_TEXT.test(value)) return `"${value}"`;
  return Number.isFinite(value) ? String(value) : JSON.stringify(value);
}

const fieldStarts = new Map<string, string>();

/** Each begins with a comma. Most values of most rows are null, and a key that is left out reads as one. */
function jsonFields(values: object): string {
  let text = '';
  for (const key in values) {
    const value = (values as Record<string, unknown>)[key];
    if (value == null || key === 'extra') continue;
    const start = fieldStarts.get(key) ?? fieldStarts.set(key, `,${toJson(key)}:`).get(key)!;
    text += start + toJson(value);
  }
  return text;
}

export async function writeParquet(
  batches: AsyncIterable<Finding[]> | Iterable<Finding[]>,
  {
    path,
    scratchFolder,
    extra,
    notableFrom = NOTABLE_FROM_VARIANTS,
  }: { path: string; scratchFolder: string; extra: ExtraColumn[]; notableFrom?: number },
): Promise<ParquetFacts> {
  const columns = storedColumns(extra);
  const notLoaded = new Set<string>();
  let variantsCount = 0;
  const toLine = (finding: Finding) => {
    const call = finding.pos === null ? undefined : finding;
    if (call?.not_loaded) notLoaded.add(call.not_loaded);
    const stored = finding as object as VariantRow;
    const contig = call ? canonicalContig(call.chrom) : null;
    const frame = `"ordinal":${variantsCount++},"id":${toJson(kindOfRow(stored).key(stored))},"contig":${toJson(contig)}`;
    return `{${frame}${call?.extra ? jsonFields(call.extra) : ''}${jsonFields(finding)}}\n`;
  };
  async function* lines() {
    for await (const batch of batches) yield batch.map(toLine).join('');
  }
  const rowsPath = join(scratchFolder, 'rows.ndjson');
  const opening = openDuckDb({
    memoryMb: WRITER_MEMORY_MB,
    threads: 1,
    spillFolder: join(scratchFolder, 'spill'),
  });
  const [duckDb] = await Promise.all([
    opening,
    pipeline(lines(), createWriteStream(rowsPath, { highWaterMark: WAITING_BYTES })),
  ]);

  const types = {
    ...FRAME,
    ...Object.fromEntries(Object.entries(columns).map(([key, type]) => [key, SQL_TYPES[type]])),
  };
  const shape = Object.entries(types).map(([key, type]) => `${quoteText(key)}: '${type}'`);
  const connection = await duckDb.connect();
  try {
    await connection.run(`
      copy (from read_ndjson(${quotePath(rowsPath)}, columns = {${shape.join(', ')}}, hive_partitioning = false))
      to ${quoteText(path)} (${FILE_OPTIONS})`);
    const notable = `from ${readParquet([path])} where not ${IS_SET_ASIDE}`;
    if (variantsCount >= notableFrom)
      await connection.run(
        `copy (${notable}) to ${quoteText(join(dirname(path), NOTABLE_FILE))} (${FILE_OPTIONS})`,
      );
  } finally {
    connection.closeSync();
    duckDb.closeSync();
  }
  return {
    columns,
    variantsCount,
    notLoaded: [...new Set([...notLoaded].flatMap((kinds) => kinds.split('&')))].sort(),
  };
}
