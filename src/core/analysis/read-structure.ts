import type { Track } from './kinds.js';

/** `T` is the sample's own DNA, `M` a UMI, `B` the sample's barcode, and `S` bases to skip. */
export interface Segment {
  kind: 'T' | 'M' | 'B' | 'S';
  /** Null for all that remains of the read. */
  length: number | null;
}

/** What each read is made of. A read that is not described is taken whole. */
export type ReadStructure = Partial<Record<Track, Segment[]>>;

const ONE_READ = /^(?:[1-9]\d{0,2}[TMBS])*(?:\+[TMBS])?$/;

function segmentsOf(text: string): Segment[] {
  return [...text.matchAll(/(\d+|\+)(\D)/g)].map(([, length, kind]) => ({
    kind: kind as Segment['kind'],
    length: length === '+' ? null : Number(length),
  }));
}

const count = (segments: Segment[], kind: Segment['kind']) =>
  segments.filter((segment) => segment.kind === kind).length;

/**
 * Reads fgbio's notation, such as `12M16S+T` or `+T 8B9M +T`; null if the text is not that. The reads with a `T` are
 * R1 and R2, and the others I1 and I2, so index reads may stand between the two or after them.
 */
export function parseReadStructure(text: string): ReadStructure | null {
  const words = text
    .toUpperCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (!words.every((word) => ONE_READ.test(word))) return null;
  const reads = words.map(segmentsOf);
  const [R1, R2, ...moreReads] = reads.filter((segments) => count(segments, 'T') > 0);
  const [I1, I2, ...moreIndexes] = reads.filter((segments) => count(segments, 'T') === 0);
  if (!R1 || moreReads.length + moreIndexes.length > 0) return null;
  return reads.some((segments) => count(segments, 'T') > 1) ? null : { R1, R2, I1, I2 };
}

export function formatSegments(segments: readonly Segment[]): string {
  return segments.map(({ kind, length }) => `${length ?? '+'}${kind}`).join('');
}

/** The shortest read that has something of every segment. */
export function leastLength(segments: readonly Segment[]): number {
  return segments.reduce((sum, { length }) => sum + (length ?? 1), 0);
}

export function umiTracks(structure: ReadStructure): Track[] {
  return (['R1', 'R2', 'I1', 'I2'] as const).filter((track) => count(structure[track] ?? [], 'M') > 0);
}

/** With a UMI of one length at each end, the two strands of a molecule show the same two, swapped. */
export function isDuplex(structure: ReadStructure): boolean {
  const umiLength = (segments: Segment[] = []) => leastLength(segments.filter(({ kind }) => kind === 'M'));
  return umiTracks(structure).join() === 'R1,R2' && umiLength(structure.R1) === umiLength(structure.R2);
}
