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
/** A line or two. */
const SHORTEST_LEAP_BYTES = 64;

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
  /** Of the line that was read last: how far in the text it has been read, and its first base. */
  private readTo = 0;
  private start = 0;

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
    let leaptTo = -1;
    for (let from = 0, to: number; from < text.length; from = to + 1) {
      const isPlaced = this.readLine(text, from);
      to = this.readTo;
      if (!isPlaced) continue;

      const { start } = this;
      while (spans[this.next]!.end <= start) if (++this.next === spans.length) return;
      const end = columns.isVcf
        ? start + cells[columns.end]! - 1 - cells[columns.end - 1]!
        : columns.end === 0
          ? start + 1
          : numberAt(text, cells[columns.end - 1]!);
      const wanted = spans[this.next]!.start;
      if (end > wanted) this.take(text.toString('utf8', from, to), { start, end });
      else if (leaptTo < this.next && (columns.isVcf || columns.end === 0)) {
        leaptTo = this.next;
        to = this.leap(text, to + 1, wanted) - 1;
      }
    }
  }

  /**
   * Passes over lines that surely end before the base `wanted`, unread. They start no later than the line after them,
   * and a REF has no more bases than they have bytes. A line with an end column may reach any distance.
   */
  private leap(text: Buffer, first: number, wanted: number): number {
    const { isVcf } = this.columns;
    let from = first;
    let bytes = Math.min(text.length - from, isVcf ? wanted - this.start : Infinity) >> 1;
    while (bytes >= SHORTEST_LEAP_BYTES) {
      const landing = text.indexOf(LINE_FEED, from + bytes) + 1;
      const isBefore =
        landing > 0 && this.readStart(text, landing) && this.start + (isVcf ? landing - from : 1) <= wanted;
      if (isBefore) from = landing;
      else bytes >>= 1;
    }
    return from;
  }

  private readLine(text: Buffer, from: number): boolean {
    const isPlaced = this.readStart(text, from);
    const feed = text.indexOf(LINE_FEED, this.readTo);
    this.readTo = feed < 0 ? text.length : feed;
    return isPlaced;
  }

  /** Reads as far as a line's place. False for one that has none, or is of another contig. */
  private readStart(text: Buffer, from: number): boolean {
    const { cells, columns } = this;
    let found = 1;
    let to = from;
    for (cells[0] = from; found < cells.length && to < text.length; to++) {
      const byte = text[to]!;
      if (byte === TAB || byte === LINE_FEED) cells[found++] = to + 1;
      if (byte === LINE_FEED) break;
    }
    this.readTo = to;
    const isShort = found < cells.length - (to === text.length ? 1 : 0);
    if (isShort || !holds(text, cells[columns.chrom - 1]!, cells[columns.chrom]! - 1, this.contig))
      return false;
    this.start = numberAt(text, cells[columns.start - 1]!) - Number(columns.isOneBased);
    return true;
  }
}
