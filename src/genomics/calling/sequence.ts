import { BASE_LETTERS } from '../formats/bam.js';

export const ANY_BASE = 15;

const CODES = new Uint8Array(128).fill(ANY_BASE);
for (const letter of 'ACGT') CODES[letter.charCodeAt(0)] = BASE_LETTERS.indexOf(letter);

export function encodeBases(text: string): Uint8Array {
  const codes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) codes[at] = CODES[text.charCodeAt(at)] ?? ANY_BASE;
  return codes;
}

/** 0 to 3 for A, C, G and T; -1 for any other code. */
export const BASE_RANKS = Int8Array.from(BASE_LETTERS, (letter) => 'ACGT'.indexOf(letter));

/** A stretch of a contig: 0-based, with `end` excluded. */
export interface Span {
  start: number;
  end: number;
}

/** A part of a contig's sequence, addressed by the contig's own 0-based positions. */
export class ReferenceSlice implements Span {
  readonly end: number;
  readonly codes: Uint8Array;
  /** The length of a circular contig. The slice may then begin before 0 and end after this. */
  readonly circle: number | null;
  /** Positions that keep the numbering and hold no base. */
  readonly placeholders: readonly number[];

  constructor(
    readonly start: number,
    private readonly bases: string,
    oddities?: Pick<ReferenceSlice, 'circle' | 'placeholders'>,
  ) {
    this.circle = oddities?.circle ?? null;
    this.placeholders = oddities?.placeholders ?? [];
    this.end = start + bases.length;
    this.codes = encodeBases(bases);
  }

  /** Empty outside the slice. */
  at(position: number): string {
    return this.bases.charAt(position - this.start);
  }

  text(start: number, end: number): string {
    return this.bases.slice(Math.max(0, start - this.start), Math.max(0, end - this.start));
  }

  /** The span widened on both sides, as far as the slice goes. */
  around({ start, end }: Span, bases: number): Span {
    return { start: Math.max(this.start, start - bases), end: Math.min(this.end, end + bases) };
  }
}

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
