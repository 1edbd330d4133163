import { COLUMNS, type Column } from '../../core/variants/columns.js';
import { resultFileKey, type AnalysedSample, type Result } from '../analyses/results.js';
import { fromJson } from '../database/values.js';
import { classesJoin } from '../mutations/classes.js';
import type { Services } from '../services.js';
import { quoteName, readParquet, SQL_TYPES } from './duckdb.js';
import type { Workbench } from './engine.js';
import { PARQUET_FILE } from './parquet.js';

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
  prepare?(bench: Workbench, rows: Rows): Promise<void>;
  readsView?: true;
}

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

async function decisionsJoin({ db }: Services, { sample, analysis }: AnalysedSample): Promise<Join> {
  const decisions = await db
    .selectFrom('decisions')
    .select(['variant_key', 'in_report', 'comment'])
    .where('sample_id', '=', sample.id)
    .where('assembly', '=', analysis.assembly)
    .execute();
  return {
    columns: {
      in_report: 'coalesce(decisions.in_report = 1, false)',
      comment: "nullif(decisions.comment, '')",
    },
    clause: 'left join decisions on decisions.variant_key = stored.id',
    prepare: (bench) =>
      bench.addTable('decisions', { variant_key: 'text', in_report: 'integer', comment: 'text' }, decisions),
  };
}

/** A sample's variants with every column, as the view `variants` of one connection. A column of no join is null. */
export class VariantView {
  private constructor(
    private readonly result: Result,
    private readonly file: string,
    private readonly joins: Join[],
  ) {}

  /** With decisions, classes and the `further` joins. */
  static async open(services: Services, result: AnalysedSample, further: Join[] = []): Promise<VariantView> {
    const joins = [await decisionsJoin(services, result), await classesJoin(services.db, result), ...further];
    return new VariantView(result, readParquet([await parquetPath(services, result)]), joins);
  }

  async create(bench: Workbench, further: Join[] = []): Promise<void> {
    await this.extend(bench, { table: this.file, isPage: false }, [], [...this.joins, ...further]);
  }

  /** After `create`: narrows the view to some rows, and adds joins that only those need. */
  async narrow(bench: Workbench, ordinals: number[], further: Join[]): Promise<void> {
    await bench.run(`create temp table page as from ${this.file} where ordinal in (${ordinals.join(', ')})`);
    await this.extend(bench, { table: 'page', isPage: true }, this.joins, further);
  }

  private async extend(bench: Workbench, rows: Rows, ready: Join[], added: Join[]): Promise<void> {
    for (const [index, join] of added.entries()) {
      if (join.readsView) await this.define(bench, rows, [...ready, ...added.slice(0, index)]);
      await join.prepare?.(bench, rows);
    }
    await this.define(bench, rows, [...ready, ...added]);
  }

  private async define(bench: Workbench, { table }: Rows, joins: Join[]): Promise<void> {
    const stored = fromJson(this.result.run.columns);
    const own = Object.entries(columnsOfResult(this.result)).map(
      ([key, { type }]) =>
        [key, key in stored ? `stored.${quoteName(key)}` : `null::${SQL_TYPES[type]}`] as const,
    );
    const columns = new Map([...own, ...joins.flatMap((join) => Object.entries(join.columns))]);
    const selected = [...columns].map(([key, sql]) => `${sql} as ${quoteName(key)}`);
    await bench.run(`
      create or replace temp view variants as
      select stored.ordinal, stored.id, stored.contig, stored.transcripts, stored.evidence, ${selected.join(', ')}
      from ${table} as stored ${joins.map((join) => join.clause).join(' ')}`);
  }
}
