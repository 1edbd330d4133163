// A run's read counts: `chrom start end`, a name and a GC share if it has them, and a column for each sample.
import { InputError } from '../../core/errors.js';
import { canonicalContig } from '../../core/variants/variant.js';
import type { CountedSample, CountedTarget } from '../copy-number/cohort.js';
import type { FileSource } from '../decoding/bytes.js';
import { splitCells } from '../decoding/cells.js';
import { parseDecimal, parseWholeNumber } from '../decoding/numbers.js';
import { isComment, readLinesOrSheet } from '../decoding/rows.js';

export interface CountTable {
  /** In the order of the file's contigs, and by position. */
  targets: (CountedTarget & { name: string })[];
  samples: (CountedSample & { name: string })[];
}

const HEADINGS = {
  chrom: /^#?\s*(chr|chrom|chromosome|contig|seqnames)$/i,
  start: /^(chrom)?start$/i,
  end: /^(chrom)?(end|stop)$/i,
  name: /^(name|gene|target|region)$/i,
  gc: /^gc$/i,
};
/** Each is -1 where the table lacks it. */
type Places = Record<keyof typeof HEADINGS, number>;
const SEPARATORS = ['\t', ',', ';', '|', ' '];
/** Lines of a title that may stand above the header. */
const MAX_TITLE_LINES = 50;
const MAX_COUNTS = 100_000_000;
const MAX_COUNT = 2 ** 32 - 1;

function placesOf(headings: string[]): Places {
  const entries = Object.entries(HEADINGS).map(([field, pattern]) => [
    field,
    headings.findIndex((heading) => pattern.test(heading.trim())),
  ]);
  return Object.fromEntries(entries) as Places;
}

function isHeader(text: string, separator: string): boolean {
  const { chrom, start, end } = placesOf(splitCells(text, separator));
  return Math.min(chrom, start, end) >= 0;
}

class CountRows {
  readonly rows: { target: CountTable['targets'][number]; counts: Uint32Array }[] = [];
  readonly names: string[];
  private readonly headings: string[];
  private readonly sampleColumns: number[];
  private readonly places: Places;

  constructor(
    private readonly file: string,
    header: string,
    private readonly separator: string,
    line: number,
  ) {
    this.headings = this.cellsOf(header);
    this.places = placesOf(this.headings);
    this.sampleColumns = [...this.headings.keys()].filter((at) => !Object.values(this.places).includes(at));
    this.names = this.sampleColumns.map((at) => this.headings[at]!);
    const name = this.names.find((each, at) => each === '' || this.names.indexOf(each) !== at);
    if (name !== undefined) throw new InputError('copy-number:table.repeatedSample', { file, line, name });
    if (this.names.length === 0) throw new InputError('copy-number:table.noSamples', { file, line });
  }

  add(text: string, line: number): void {
    const { file, headings, places } = this;
    const cells = this.cellsOf(text);
    if (cells.length === 0 || isComment(cells[0])) return;
    if (cells.length === headings.length - 1 && places.name === cells.length) cells.push('');
    if (cells.length !== headings.length)
      throw new InputError('copy-number:table.cells', {
        file,
        line,
        cells: cells.length,
        expected: headings.length,
      });
    if ((this.rows.length + 1) * this.names.length > MAX_COUNTS)
      throw new InputError('copy-number:table.tooLarge', { file, limit: MAX_COUNTS });
    const refusal = (key: 'notWhole' | 'notShare' | 'notContig', at: number) =>
      new InputError(`copy-number:table.${key}`, {
        file,
        line,
        column: headings[at]!,
        value: cells[at]!.slice(0, 40),
      });
    const whole = (at: number) => {
      const value = parseWholeNumber(cells[at]!);
      if (value === undefined || value < 0 || value > MAX_COUNT) throw refusal('notWhole', at);
      return value;
    };
    // A spreadsheet takes a chromosome for a number.
    const chrom = String(parseWholeNumber(cells[places.chrom]!) ?? cells[places.chrom]);
    if (!/^\w[\w.:*|-]*$/.test(chrom)) throw refusal('notContig', places.chrom);
    const start = whole(places.start);
    const end = whole(places.end);
    if (end <= start) throw new InputError('copy-number:table.endBeforeStart', { file, line });
    const gc = places.gc < 0 ? null : (parseDecimal(cells[places.gc]!) ?? NaN);
    if (gc !== null && !(gc >= 0 && gc <= 1)) throw refusal('notShare', places.gc);
    const contig = canonicalContig(chrom);
    const inheritedAs = contig === 'X' || contig === 'Y' ? contig : 'autosome';
    const counts = new Uint32Array(this.names.length);
    this.sampleColumns.forEach((at, sample) => (counts[sample] = whole(at)));
    // A cell has hundreds of mitochondria, and each sample another number.
    if (contig !== 'MT')
      this.rows.push({
        target: { chrom, start, end, inheritedAs, gc, name: ownCopy(cells[places.name] ?? '') },
        counts,
      });
  }

  private cellsOf(text: string): string[] {
    const cells = splitCells(text, this.separator).map((cell) => cell.trim());
    while (cells.at(-1) === '') cells.pop();
    return cells;
  }
}

/** A slice would keep its whole piece of the file in memory. */
const ownCopy = (text: string) => Buffer.from(text).toString();

export async function readCountTable(source: FileSource): Promise<CountTable> {
  const file = source.name;
  let table: CountRows | undefined;
  for await (const { lines, firstLine } of readLinesOrSheet(source))
    lines.forEach((text, at) => {
      const line = firstLine + at;
      if (table) return table.add(text, line);
      const separator = SEPARATORS.find((each) => isHeader(text, each));
      if (separator) table = new CountRows(file, text, separator, line);
      else if (line > MAX_TITLE_LINES) throw new InputError('copy-number:table.noHeader', { file });
    });
  if (!table) throw new InputError('copy-number:table.noHeader', { file });
  const { rows, names } = table;
  if (rows.length === 0) throw new InputError('copy-number:table.noTargets', { file });

  const contigs = [...new Set(rows.map(({ target }) => target.chrom))];
  const order = new Map(contigs.map((chrom, at) => [chrom, at]));
  rows.sort(({ target: a }, { target: b }) => order.get(a.chrom)! - order.get(b.chrom)! || a.start - b.start);
  return {
    targets: rows.map(({ target }) => target),
    samples: names.map((name, sample) => ({
      name,
      sex: 'unknown',
      counts: Uint32Array.from(rows, ({ counts }) => counts[sample]!),
    })),
  };
}
