import { EVENT_SOURCES } from '../../../core/analysis/reference.js';
import type { GeneListUse } from '../../../core/contract/gene-lists.js';
import type { ResultContents } from '../../../core/filter/criteria.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { spellOut } from '../../../core/filter/spell-out.js';
import { columnsOf, topClauses, type Filter } from '../../../core/filter/tree.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Column } from '../../../core/variants/columns.js';
import { fromJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { resolveGenes, type ListReader } from '../genes/resolve-filter.js';
import type { Parameters } from '../parquet/engine.js';
import { dropsSetAside } from '../parquet/notable.js';
import { STAND_INS } from '../parquet/stand-ins.js';
import type { AnalysedSample } from '../published/results.js';
import { checkValues } from './check-values.js';
import { compileFilter, sortValueOf, type CompileOptions } from './compile-filter.js';
import { columnsOfResult } from './variant-view.js';

/** Which of a sample's variants are asked for, and in what order. */
export class Selection {
  readonly columns: Record<string, Column>;
  /** As it was written. */
  readonly filter: Filter | null;
  /** The columns that choosing and sorting read. */
  readonly needs: string[];
  readonly orderBy: string;
  readonly sortKeys: string[];
  /** What the joins have to say of their columns. */
  readonly notices: Message[] = [];
  /** For the reader of a table. Unlike a notice, such a one casts no doubt on the filter. */
  readonly remarks: Message[] = [];
  geneLists: GeneListUse[] = [];
  seesDeclined = false;
  /** With lists and outdated symbols replaced by genes. */
  private resolved: Filter | null;
  private resolving: Promise<void> | undefined;
  private checking: Promise<unknown> | undefined;
  private readonly contents: ResultContents;

  constructor(
    private readonly result: AnalysedSample,
    { filter = '', ordering = [] }: { filter?: string; ordering?: string[] },
    /** The columns that all of the rows have, where they come from several results. */
    stored: string[] = Object.keys(fromJson(result.run.columns)),
  ) {
    const sources = fromJson(result.run.sources);
    this.columns = columnsOfResult(result);
    this.contents = {
      isTumour: result.sample.type_vc === 'somat',
      isInstalled: (source) => source in sources,
      isStored: (key) =>
        key === 'kind' ||
        stored.includes(key) ||
        !/^(call|annotation)$/.test(this.columns[key]?.origin ?? ''),
    };
    this.resolved = this.filter = parseFilter(filter, this.columns);
    const sorts = ordering.map((term) => {
      const key = term.replace(/^-/, '');
      const column = this.column('ordering', key);
      // By name, chr10 would come before chr2.
      const { sql, reads } =
        key === 'chrom'
          ? { sql: 'min(ordinal) over (partition by chrom)', reads: [key] }
          : sortValueOf(key, column, this.contents);
      return { reads, sql: `${sql} ${term.startsWith('-') ? 'desc' : 'asc'} nulls last` };
    });
    this.sortKeys = [...new Set(sorts.flatMap(({ reads }) => reads))];
    this.needs = [...this.columnsReadBy(this.filter), ...this.sortKeys];
    this.orderBy = [...sorts.map(({ sql }) => sql), 'ordinal'].join(', ');
  }

  /** With the rows that a patient has declined to know of. It is for checks whose rows nobody is shown. */
  withDeclined(): this {
    this.seesDeclined = true;
    return this;
  }

  /** `field` is the part of the input that names it. */
  column(field: string, key: string): Column {
    const column = Object.hasOwn(this.columns, key) ? this.columns[key] : undefined;
    if (!column) throw fieldError(field, 'core:filter.unknownColumn', { word: key });
    return column;
  }

  columnsReadBy(filter: Filter | null): string[] {
    return filter ? columnsOf(spellOut(filter, this.contents)) : [];
  }

  /** A filter that names a gene list compiles only after this. */
  resolveGenes(reader: ListReader): Promise<void> {
    return (this.resolving ??= resolveGenes(reader, this.result.sample, this.filter).then(
      ({ filter, lists, warnings }) => {
        this.resolved = filter;
        this.geneLists = lists;
        this.notices.push(...warnings);
      },
    ));
  }

  /** Refuses a value that this sample's reference rules out, and notes those that none of its calls has. */
  async checkValues(services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>): Promise<void> {
    await (this.checking ??= checkValues(services, this.result, this.filter).then((warnings) =>
      this.notices.push(...warnings),
    ));
  }

  compile(filter: Filter | null, parameters: Parameters, options?: Pick<CompileOptions, 'without'>): string {
    return compileFilter(filter, this.columns, parameters, { ...options, contents: this.contents });
  }

  where(parameters: Parameters, options?: Pick<CompileOptions, 'without'>): string {
    return this.compile(this.resolved, parameters, options);
  }

  /** The top-level clauses that read none of these columns. */
  whereApartFrom(isExcluded: (key: string) => boolean, parameters: Parameters): string {
    const clauses = topClauses(this.resolved).filter(
      (clause) => !this.columnsReadBy(clause).some(isExcluded),
    );
    return this.compile(clauses.length > 0 ? { kind: 'and', clauses } : null, parameters);
  }

  /** A clause that depends on which other rows there are proves nothing. */
  dropsSetAside(): boolean {
    const facts = { notLoaded: fromJson(this.result.run.not_loaded), ...this.contents };
    const isRelative = (key: string) => key === 'compound_het' || this.columns[key]?.origin === 'rank';
    return topClauses(this.filter).some(
      (clause) => !this.columnsReadBy(clause).some(isRelative) && dropsSetAside(clause, facts),
    );
  }

  /** One condition for each top-level clause. */
  eachClause(parameters: Parameters): string[] {
    return topClauses(this.resolved).map((clause) => this.compile(clause, parameters));
  }

  /** Among them, one for each source that the filter reads and that was not loaded. */
  warnings(): Message[] {
    const notLoaded = fromJson(this.result.run.not_loaded);
    const bySource = new Map(
      this.columnsReadBy(this.filter)
        .reverse()
        .map((column) => [this.columns[column]?.source, column]),
    );
    const named = this.filter ? columnsOf(this.filter) : [];
    const unjudged = [...bySource].reverse().flatMap(([source, column]): Message[] => {
      if (!source) return [];
      const ofEvents = EVENT_SOURCES[source];
      if (!notLoaded.includes(source))
        return ofEvents && notLoaded.includes(ofEvents)
          ? [{ key: 'server:variants.notLoaded', params: { column, source: ofEvents } }]
          : [];
      return source === 'spliceai' && !named.includes(column)
        ? [{ key: 'core:filter.noSpliceScore' }]
        : [{ key: 'server:variants.notLoaded', params: { column, source } }];
    });
    return [...unjudged, ...this.unstoredWarnings(), ...this.notices];
  }

  private unstoredWarnings(): Message[] {
    const { isInstalled, isStored } = this.contents;
    const lacking = this.columnsReadBy(this.filter).filter((key) => !isStored(key));
    const hasStandIn = lacking.some((key) => STAND_INS[key] && isInstalled(this.columns[key]?.source ?? ''));
    return [
      ...(hasStandIn ? [{ key: 'core:filter.noFilteringFrequency' } as const] : []),
      ...lacking
        .filter((key) => !STAND_INS[key])
        .map((column): Message => ({ key: 'core:filter.notStored', params: { column } })),
    ];
  }
}
