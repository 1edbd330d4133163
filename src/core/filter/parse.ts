import { GENE_REGIONS, type GeneRegion } from '../analysis/coverage.js';
import type { Message } from '../i18n/translate.js';
import { RELEVANCE_NUMERALS } from '../variants/classes.js';
import { COLUMNS, type Column } from '../variants/columns.js';
import { CRITERIA } from './criteria.js';
import { nearest } from './nearest.js';
import { Scanner } from './scanner.js';
import { FILTER_LIMITS, OPERATORS, type Filter, type FilterValue, type Operator } from './tree.js';
import { isRankColumn, numberProblem, readPart, readValue } from './values.js';
import { choicesOf } from './vocabulary.js';

export const COLUMN_ALIASES = new Map([
  ['clinvar', 'clinvar_CLNSIG'],
  ['consequence', 'func'],
]);

const OPERATOR = new RegExp(['==', ...OPERATORS].join('|'), 'y');
const QUOTED = /"(?:[^"]|"")*"|'(?:[^']|'')*'/y;
const BARE_LIST_NAME = /[\p{L}\p{N}_.-]+/uy;
/** The brackets of a predicted protein change, as in `p.(Arg1699Gln)`, need no quotes. */
const PREDICTED_CHANGE = /[^\s(),;"']*p\.\([^\s()]+\)/y;
const BARE_WORD = /[^\s(),;"']+/y;
/** A decimal comma has a digit straight after it, which tells it from the comma between a list's values. */
const DECIMAL = /-?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[+-]?\d+)?(?![^\s(),;])/iy;
const INTEGER = /-?\d+(?![^\s(),;])/y;

class Parser {
  private readonly scanner: Scanner;
  private clauseCount = 0;

  constructor(
    text: string,
    private readonly columns: Record<string, Column>,
    /** If given, a value that cannot exist is noted here and left out, where it would be an error. */
    private readonly problems?: Message[],
  ) {
    this.scanner = new Scanner(text);
  }

  whole(): Filter | null {
    if (this.scanner.isAtEnd) return null;
    const filter = this.series('or', 0);
    return this.scanner.isAtEnd ? filter : this.scanner.fail('core:filter.expectedJoin');
  }

  private series(kind: 'and' | 'or', depth: number): Filter {
    const next = () => (kind === 'or' ? this.series('and', depth) : this.unary(depth));
    const first = next();
    const clauses = [first];
    while (this.scanner.takeKeyword(kind)) clauses.push(next());
    return clauses.length === 1 ? first : { kind, clauses };
  }

  private unary(depth: number): Filter {
    const { scanner } = this;
    if (depth > FILTER_LIMITS.depth) scanner.fail('core:filter.tooDeep', { limit: FILTER_LIMITS.depth });
    if (scanner.takeKeyword('not')) return { kind: 'not', clause: this.unary(depth + 1) };
    if (++this.clauseCount > FILTER_LIMITS.clauses)
      scanner.fail('core:filter.tooManyClauses', { limit: FILTER_LIMITS.clauses });
    if (scanner.takeKeyword('is')) return this.criterion();
    if (scanner.takeKeyword('has')) return { kind: 'has', column: this.column().key };
    if (!scanner.take(/\(/y)) return this.clause();
    const inner = this.series('or', depth + 1);
    return scanner.take(/\)/y) ? inner : scanner.fail('core:filter.expectedBracket');
  }

  private criterion(): Filter {
    const { offset } = this.scanner;
    const word = this.scanner.take(/\w+/y)?.toLowerCase() ?? '';
    const criterion = CRITERIA.find((each) => each === (word === 'de_novo' ? 'sporadic' : word));
    if (criterion) return { kind: 'is', criterion };
    const suggestion = word && nearest(word, CRITERIA);
    return suggestion
      ? this.scanner.fail('core:filter.misspeltCriterion', { word, suggestion }, offset)
      : this.scanner.fail('core:filter.expectedCriterion', { values: CRITERIA.join(', ') }, offset);
  }

  private extent({ key }: { key: string }): { within: GeneRegion } | undefined {
    if (key !== 'gene' || !this.scanner.takeKeyword('within')) return undefined;
    const within = GENE_REGIONS.find((region) => this.scanner.takeKeyword(region));
    return { within: within ?? this.scanner.fail('core:filter.expectedExtent') };
  }

  private quoted(): string | undefined {
    const quoted = this.scanner.take(QUOTED);
    const quote = quoted?.charAt(0) ?? '';
    return quoted?.slice(1, -1).replaceAll(quote + quote, quote);
  }

  private geneList(): Filter {
    const { scanner } = this;
    const name =
      this.quoted() ?? scanner.take(BARE_LIST_NAME) ?? scanner.fail('core:filter.expectedListName');
    const version = Number(scanner.take(/:[1-9]\d{0,8}(?!\d)/y)?.slice(1));
    return {
      kind: 'list',
      column: 'gene',
      name,
      ...(version > 0 && { version }),
      ...this.extent({ key: 'gene' }),
    };
  }

  private column(): Column & { key: string } {
    const { offset } = this.scanner;
    const word = this.scanner.take(/\w+/y) ?? this.scanner.fail('core:filter.expectedColumn');
    const keys = Object.keys(this.columns);
    const wanted = (COLUMN_ALIASES.get(word.toLowerCase()) ?? word).toLowerCase();
    const key = keys.find((candidate) => candidate.toLowerCase() === wanted);
    const column = key === undefined ? undefined : this.columns[key];
    if (key !== undefined && column) return { ...column, key };
    const suggestion = nearest(word, [...keys, ...COLUMN_ALIASES.keys()]);
    return suggestion
      ? this.scanner.fail('core:filter.misspeltColumn', { word, suggestion }, offset)
      : this.scanner.fail('core:filter.unknownColumn', { word }, offset);
  }

  private clause(): Filter {
    const { scanner } = this;
    const column = this.column();
    if (scanner.take(/not\s+in(?!\w)/iy)) return { kind: 'not', clause: this.list(column) };
    if (scanner.takeKeyword('in')) return this.list(column);

    const { offset } = scanner;
    const symbol = scanner.take(OPERATOR) ?? scanner.fail('core:filter.expectedOperator');
    const operator = (symbol === '==' ? '=' : symbol) as Operator;
    const isNumber = column.type === 'integer' || column.type === 'decimal';
    const isMisused =
      operator === '~'
        ? isNumber || column.scale || column.type === 'flag'
        : /[<>]/.test(operator) && !isNumber && !column.scale;
    if (isMisused) scanner.fail('core:filter.wrongOperator', { operator, column: column.key }, offset);
    const values = this.values(column, operator);
    const extent = operator === '=' && this.extent(column);
    if (extent) return { kind: 'in', column: column.key, values, ...extent };
    const [value] = values;
    if (value !== undefined && values.length === 1)
      return { kind: 'compare', column: column.key, operator, value };
    const list: Filter = { kind: 'in', column: column.key, values };
    return operator === '!=' ? { kind: 'not', clause: list } : list;
  }

  private list(column: Column & { key: string }): Filter {
    const { scanner } = this;
    if (column.key === 'gene' && scanner.take(/@/y)) return this.geneList();
    if (!scanner.take(/\(/y)) scanner.fail('core:filter.expectedList');
    const values = this.values(column, '=');
    while (scanner.take(/[,;]/y)) values.push(...this.values(column, '='));
    if (!scanner.take(/\)/y)) scanner.fail('core:filter.expectedBracket');
    return { kind: 'in', column: column.key, values, ...this.extent(column) };
  }

  /** One spelling may stand for several stored values, as `dominant` does. */
  private values(column: Column & { key: string }, operator: Operator): FilterValue[] {
    const { key, scale } = column;
    const { offset } = this.scanner;
    const typed = this.value(column);
    if (typeof typed !== 'string') {
      const problem = typeof typed === 'number' && numberProblem(key, operator, typed);
      return problem ? this.refuse(problem, offset) : [typed];
    }
    const reading = operator === '~' ? readPart(key, typed) : readValue(key, typed);
    if (scale && ('problem' in reading || !reading.values.every((value) => scale.includes(value))))
      return this.scanner.fail(
        'core:filter.notOnScale',
        { column: key, values: choicesOf(key).join(', ') },
        offset,
      );
    if ('problem' in reading) return this.refuse(reading.problem, offset);
    const plain = (text: string) => text.toLowerCase().replaceAll(' ', '_');
    return reading.values.map((value) => (!scale && plain(value) === plain(typed) ? typed : value));
  }

  private refuse(problem: Message, offset: number): [] {
    if (!this.problems) return this.scanner.fail(problem.key, problem.params, offset);
    this.problems.push(problem);
    return [];
  }

  private value({ type, key }: Column & { key: string }): FilterValue {
    const { scanner } = this;
    const { offset } = scanner;
    const rank = isRankColumn(key)
      ? RELEVANCE_NUMERALS.findIndex((numeral) => scanner.takeKeyword(numeral))
      : -1;
    if (rank >= 0) return rank + 1;
    if (type === 'integer' || type === 'decimal') {
      const number = Number(scanner.take(type === 'integer' ? INTEGER : DECIMAL)?.replace(',', '.'));
      if (type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number)) return number;
      const problem = type === 'integer' ? 'core:filter.expectedInteger' : 'core:filter.expectedNumber';
      return scanner.fail(problem, { column: key }, offset);
    }
    if (type === 'flag') {
      if (scanner.takeKeyword('(?:true|yes)')) return true;
      return scanner.takeKeyword('(?:false|no)')
        ? false
        : scanner.fail('core:filter.notOnScale', { column: key, values: 'true, false' });
    }
    const text =
      this.quoted() ??
      scanner.take(PREDICTED_CHANGE) ??
      scanner.take(BARE_WORD) ??
      scanner.fail('core:filter.expectedValue');
    if (key === 'gene' && text.includes(':')) scanner.fail('core:filter.colonInGene', {}, offset);
    if (key === 'gene' && text.startsWith('@'))
      scanner.fail('core:filter.listNeedsIn', { list: text }, offset);
    return text;
  }
}

function parse(text: string, columns: Record<string, Column>, problems?: Message[]): Filter | null {
  if (text.length > FILTER_LIMITS.characters) {
    new Scanner('').fail(
      'core:filter.tooLong',
      { limit: FILTER_LIMITS.characters },
      FILTER_LIMITS.characters,
    );
  }
  return new Parser(text, columns, problems).whole();
}

/** Null for an empty filter, which keeps every row. Throws a `FilterError` that points at a mistake. */
export function parseFilter(text: string, columns: Record<string, Column> = COLUMNS): Filter | null {
  return parse(text, columns);
}

/** As `parseFilter`, but values that cannot exist are left out, which may leave a list empty. */
export function parseLeniently(
  text: string,
  columns: Record<string, Column> = COLUMNS,
): { filter: Filter | null; problems: Message[] } {
  const problems: Message[] = [];
  return { filter: parse(text, columns, problems), problems };
}
