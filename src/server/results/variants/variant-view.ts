import { isPlacelessKey } from '../../../core/findings/registry.js';
import { COLUMNS, type Column } from '../../../core/variants/columns.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { quoteName, readParquet, SQL_TYPES } from '../parquet/duckdb.js';
import { emptyColumnsOf } from '../parquet/empty-columns.js';
import type { DuckDbSession } from '../parquet/engine.js';
import { NOTABLE_FILE } from '../parquet/notable.js';
import { PARQUET_FILE } from '../parquet/parquet.js';
import { resultFileKey, resultFileNames, type Result } from '../published/results.js';

/** The stored rows that a view is over: all of a result's, or one page's. */
export interface Rows {
  table: string;
  isPage: boolean;
}

/** Columns that are not in the Parquet, and the join that brings them. */
export interface Join {
  /** Column → its SQL. One that is not in the registry is for later joins to read. */
  columns: Record<string, string>;
  clause: string;
  /** It is called once. The view `variants` then has the columns of the joins before this one, if `readsView`. */
  prepare?(duckDb: DuckDbSession, rows: Rows): Promise<void>;
  readsView?: true;
  /** For a join of what people have said: the variants that it has anything for. */
  keys?: string[];
  /** SQL over the stored columns, for rows that the view must not have. Only a join that it is opened with can hide any. */
  hides?: string;
}

const ROW_NUMBER = 'file_row_number';

export const NO_JOIN: Join = { columns: {}, clause: '' };

/** The registry's columns, and those that the site had configured when the sample was annotated. */
export function columnsOfResult({ run }: Result): Record<string, Column> {
  const own = Object.entries(fromJson(run.columns)).filter(([key]) => !Object.hasOwn(COLUMNS, key));
  return {
    ...COLUMNS,
    ...Object.fromEntries(own.map(([key, type]) => [key, { type, origin: 'annotation', source: 'custom' }])),
  };
}

export function parquetPath({ storage }: Pick<Services, 'storage'>, result: Result): Promise<string> {
  return storage.localPath(resultFileKey(result, PARQUET_FILE));
}

/** A condition for the rows with these keys. Their positions, which a key holds between dashes, spare reading the others. */
export function hasKeyIn(keys: string[], table: string): string {
  if (keys.some(isPlacelessKey)) return `id in ${table}`;
  const positions = new Set(keys.flatMap((key) => key.match(/(?<=-)\d{1,15}(?=-)/g) ?? []));
  return `pos in (${[0, ...positions].join(', ')}) and id in ${table}`;
}

/** The rows with a join's keys that are not among the notable. A join that is remembered has them looked up once. */
const setAsideOf = new WeakMap<string[], { file: string; ordinals: number[] }>();

/** A sample's variants with every column, as the view `variants` of one connection. A column of no join is null. */
export class VariantView {
  private table: string;
  private ready: Join[] = [];

  private constructor(
    private readonly result: Result,
    private readonly path: string,
    private readonly file: string,
    private readonly notable: string | undefined,
    private readonly joins: Join[],
  ) {
    this.table = file;
  }

  /** `isNotableEnough` says that no row which was set aside is wanted, unless one of the joins has its key. */
  static async open(
    services: Pick<Services, 'storage'>,
    result: Result,
    joins: Join[],
    isNotableEnough = false,
  ): Promise<VariantView> {
    const hasNotable = isNotableEnough && resultFileNames(result).includes(NOTABLE_FILE);
    const hides = joins.flatMap((join) => join.hides ?? []).join(' or ');
    const shownOf = (path: string) =>
      hides ? `(from ${readParquet([path])} where not (${hides}))` : readParquet([path]);
    const notable = hasNotable
      ? shownOf(await services.storage.localPath(resultFileKey(result, NOTABLE_FILE)))
      : undefined;
    const path = await parquetPath(services, result);
    return new VariantView(result, path, shownOf(path), notable, joins);
  }

  get hidesRows(): boolean {
    return this.joins.some((join) => join.hides);
  }

  async create(duckDb: DuckDbSession, further: Join[] = []): Promise<void> {
    await this.prepare(duckDb, further);
    await this.define(duckDb);
  }

  /** As `create`, but without the view, which takes as long to define as a query to run. `rows` stands in for it. */
  async prepare(duckDb: DuckDbSession, further: Join[] = []): Promise<void> {
    this.ready = [];
    if (this.notable) this.table = await this.notableRows(duckDb, this.notable);
    await this.extend(duckDb, [...this.joins, ...further], false);
  }

  /** After `prepare`: keeps only some rows, and adds joins that only those need. */
  async narrow(duckDb: DuckDbSession, ordinals: number[], further: Join[]): Promise<void> {
    // In the whole file a row's ordinal is its number, by which DuckDB finds it sooner.
    const isWhole =
      this.table === readParquet([this.path]) && !(ROW_NUMBER in fromJson(this.result.run.columns));
    this.table = `(from ${this.table} where ${isWhole ? ROW_NUMBER : 'ordinal'} in (${ordinals.join(', ')}))`;
    await this.extend(duckDb, further, true);
  }

  /** After `prepare`: adds joins that compare some rows with the other variants of their genes, and read no more. */
  async compareWithinGenes(duckDb: DuckDbSession, ordinals: number[], further: Join[]): Promise<void> {
    if (further.length === 0) return;
    const whole = this.table;
    if ('genes' in fromJson(this.result.run.columns)) {
      const eachGene = `unnest(string_split(genes, '&'))`;
      await duckDb.run(
        `create temp table gene_mates as
        select genes from (select genes, ${eachGene} as gene from (select distinct genes from ${whole}))
        where gene in (select ${eachGene} from ${whole} where ordinal in (${ordinals.join(', ')}))`,
      );
      this.table = `(from ${whole} where genes in (from gene_mates))`;
    }
    await this.extend(duckDb, further, false);
    this.table = whole;
  }

  /** The stored columns that neither the result nor a join fills. Most are, and a page is a third quicker without them. */
  async emptyColumns(duckDb: DuckDbSession): Promise<string[]> {
    const empty = await emptyColumnsOf(duckDb, this.path);
    return empty.filter((key) => !this.ready.some(({ columns }) => key in columns));
  }

  /** SQL for a table of the stored and the joined columns. Of those that are neither, it has the `needed` ones. */
  rows(needed: string[]): string {
    const stored = fromJson(this.result.run.columns);
    const columns = columnsOfResult(this.result);
    const empty = needed.flatMap((key) =>
      key in stored ? [] : [[key, `null::${SQL_TYPES[columns[key]!.type]}`] as const],
    );
    const added = new Map([...empty, ...this.ready.flatMap((join) => Object.entries(join.columns))]);
    const replaced = [...added.keys()].filter((key) => key in stored).map(quoteName);
    const selected = [
      replaced.length > 0 ? `stored.* exclude (${replaced.join(', ')})` : 'stored.*',
      ...[...added].map(([key, sql]) => `${sql} as ${quoteName(key)}`),
    ];
    return `(select ${selected.join(', ')} from ${this.table} as stored ${this.ready.map((join) => join.clause).join(' ')})`;
  }

  private async notableRows(duckDb: DuckDbSession, notable: string): Promise<string> {
    const spoken = new Set<number>();
    for (const [at, { keys }] of this.joins.entries()) {
      if (!keys?.length) continue;
      let found = setAsideOf.get(keys);
      if (found?.file !== this.file) {
        const table = `spoken_${at}`;
        await duckDb.addTable(
          table,
          { key: 'text' },
          keys.map((key) => ({ key })),
        );
        const rows = await duckDb.rows<{ ordinal: number }>(
          `select ordinal from ${this.file} where ${hasKeyIn(keys, `(from ${table})`)} and ordinal not in (select ordinal from ${notable})`,
        );
        setAsideOf.set(keys, (found = { file: this.file, ordinals: rows.map(({ ordinal }) => ordinal) }));
      }
      for (const ordinal of found.ordinals) spoken.add(ordinal);
    }
    if (spoken.size === 0) return notable;
    return `(from ${notable} union all from ${this.file} where ordinal in (${[...spoken].join(', ')}))`;
  }

  private async extend(duckDb: DuckDbSession, joins: Join[], isPage: boolean): Promise<void> {
    for (const join of joins) {
      if (join.readsView) await this.define(duckDb);
      await join.prepare?.(duckDb, { table: this.table, isPage });
      this.ready.push(join);
    }
  }

  private define(duckDb: DuckDbSession): Promise<void> {
    const everyColumn = Object.keys(columnsOfResult(this.result));
    return duckDb.run(`create or replace temp view variants as from ${this.rows(everyColumn)}`);
  }
}
