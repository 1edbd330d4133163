import type { Span } from '../../genes/transcript.js';

/** Where an indexed file keeps a line's place. Columns count from 1, as in the index. */
export interface PlaceColumns {
  chrom: number;
  start: number;
  /** 0 if a line covers one base. In a VCF it is the REF column. */
  end: number;
  isVcf: boolean;
  isOneBased: boolean;
}

export type TakeLine = (line: string, place: Span) => void;

const TAB = 0x09;
const LINE_FEED = 0x0a;
const ZERO = 0x30;

function numberAt(text: Buffer, from: number): number {
  let value = 0;
  for (let digit = text[from]! - ZERO; digit >= 0 && digit <= 9; digit = text[++from]! - ZERO)
    value = 10 * value + digit;
  return value;
}

function holds(text: Buffer, from: number, to: number, word: Buffer): boolean {
  if (to - from !== word.length) return false;
  for (let at = 0; at < word.length; at++) if (text[from + at] !== word[at]) return false;
  return true;
}

/**
 * Picks the lines of one contig that overlap some spans, which are in order and apart. An exome wants about one of
 * gnomAD's lines in a hundred, so a line stays bytes until its place is known to be wanted.
 */
export class LineScanner {
  private next = 0;
  private readonly contig: Buffer;
  /** Where each of a line's first cells begins, and one more. */
  private readonly cells: Int32Array;

  constructor(
    private readonly columns: PlaceColumns,
    contig: string,
    private readonly spans: readonly Span[],
    private readonly take: TakeLine,
  ) {
    this.contig = Buffer.from(contig);
    this.cells = new Int32Array(Math.max(columns.chrom, columns.start, columns.end) + 1);
  }

  get isDone(): boolean {
    return this.next === this.spans.length;
  }

  /** Takes the next run of whole lines, in the file's order. */
  scan(text: Buffer): void {
    const { cells, columns, spans } = this;
    for (let from = 0, to: number; from < text.length; from = to + 1) {
      let found = 1;
      cells[0] = from;
      for (to = from; found < cells.length && to < text.length; to++) {
        const byte = text[to]!;
        if (byte === TAB || byte === LINE_FEED) cells[found++] = to + 1;
        if (byte === LINE_FEED) break;
      }
      to = text.indexOf(LINE_FEED, to);
      if (to < 0) to = text.length;
      const isShort = found < cells.length - (to === text.length ? 1 : 0);
      if (isShort || !holds(text, cells[columns.chrom - 1]!, cells[columns.chrom]! - 1, this.contig))
        continue;

      const start = numberAt(text, cells[columns.start - 1]!) - Number(columns.isOneBased);
      while (spans[this.next]!.end <= start) if (++this.next === spans.length) return;
      const end = columns.isVcf
        ? start + cells[columns.end]! - 1 - cells[columns.end - 1]!
        : columns.end === 0
          ? start + 1
          : numberAt(text, cells[columns.end - 1]!);
      if (end > spans[this.next]!.start) this.take(text.toString('utf8', from, to), { start, end });
    }
  }
}
