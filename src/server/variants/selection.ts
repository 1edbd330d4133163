import { parseFilter } from '../../core/filter/parse.js';
import { columnsOf, type Filter } from '../../core/filter/tree.js';
import type { Message } from '../../core/i18n/translate.js';
import type { Column } from '../../core/variants/columns.js';
import type { AnalysedSample } from '../analyses/results.js';
import { fromJson } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import { compileFilter, rankOf } from './compile-filter.js';
import { quoteName } from './duckdb.js';
import type { Parameters } from './engine.js';
import { columnsOfResult } from './variant-view.js';

/** Which of a sample's variants are asked for, and in what order. */
export class Selection {
  readonly columns: Record<string, Column>;
  readonly filter: Filter | null;
  /** The columns that choosing and sorting read. */
  readonly needs: string[];
  readonly orderBy: string;

  constructor(
    private readonly result: AnalysedSample,
    { filter = '', ordering = [] }: { filter?: string; ordering?: string[] },
  ) {
    this.columns = columnsOfResult(result);
    this.filter = parseFilter(filter, this.columns);
    const sorts = ordering.map((term) => {
      const key = term.replace(/^-/, '');
      const column = this.column('ordering', key);
      // By name, chr10 would come before chr2.
      const value =
        key === 'chrom' ? 'min(ordinal) over (partition by chrom)' : rankOf(quoteName(key), column);
      return { key, sql: `${value} ${term.startsWith('-') ? 'desc' : 'asc'} nulls last` };
    });
    this.needs = [...(this.filter ? columnsOf(this.filter) : []), ...sorts.map(({ key }) => key)];
    this.orderBy = [...sorts.map(({ sql }) => sql), 'ordinal'].join(', ');
  }

  /** `field` is the part of the input that names it. */
  column(field: string, key: string): Column {
    const column = Object.hasOwn(this.columns, key) ? this.columns[key] : undefined;
    if (!column) throw fieldError(field, 'core:filter.unknownColumn', { word: key });
    return column;
  }

  where(parameters: Parameters): string {
    return compileFilter(this.filter, this.columns, parameters);
  }

  /** One for each column that the filter reads from a source that was not loaded, since it then keeps rows unjudged. */
  warnings(): Message[] {
    const notLoaded = fromJson(this.result.run.not_loaded);
    return (this.filter ? columnsOf(this.filter) : []).flatMap((column) => {
      const source = this.columns[column]?.source;
      return source && notLoaded.includes(source)
        ? { key: 'server:variants.notLoaded', params: { column, source } }
        : [];
    });
  }
}
