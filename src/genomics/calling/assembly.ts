import { lengthChange, trimmedEdit, type Edit } from './edits.js';
import type { Read } from './reads.js';
import { BASE_RANKS, type ReferenceSlice, type Span } from './sequence.js';
import { spell } from './spelling.js';

/** A short word bridges thin coverage; only one longer than a repeat can measure it. */
const WORD_LENGTHS = [75, 45, 21];
/** Short words can wander from repeat to repeat and splice an insertion that no read has. */
const TRUSTED_WORD_LENGTH = 45;
const MAX_UNTRUSTED_INSERTION = 30;
const MIN_BASE_QUALITY = 7;
const MAX_PATH_BASES = 400;
/** Limits on the search from one branching point, which a tangle of repeats could make endless. */
const MAX_STEPS = 1500;
const MAX_PATHS = 4;
const MULTIPLIER = 0x2c9277b5;
const NOT_IN_REFERENCE = -1;
const REPEATED = -2;

/**
 * A de Bruijn graph. A word is known only by a rolling hash: a collision can at worst propose a haplotype
 * that the reads then reject.
 */
class WordGraph {
  private readonly mask: number;
  private readonly hashes: Int32Array;
  private readonly isUsed: Uint8Array;
  /** For each word and each base after it: how many reads have the two together, and the word that follows. */
  readonly counts: Uint16Array;
  readonly next: Int32Array;
  /** Where the word ends in the reference. */
  readonly places: Int32Array;
  private readonly firstBaseWeight: number = 1;

  constructor(
    private readonly wordLength: number,
    maxWords: number,
  ) {
    const size = 2 ** Math.ceil(Math.log2(1.25 * maxWords + 2));
    this.mask = size - 1;
    this.hashes = new Int32Array(size);
    this.isUsed = new Uint8Array(size);
    this.counts = new Uint16Array(4 * size);
    this.next = new Int32Array(4 * size);
    this.places = new Int32Array(size).fill(NOT_IN_REFERENCE);
    for (let at = 0; at < wordLength; at++)
      this.firstBaseWeight = Math.imul(this.firstBaseWeight, MULTIPLIER);
  }

  private slotOf(hash: number): number {
    let slot = (Math.imul(hash, 0x9e3779b1) >>> 10) & this.mask;
    while (this.isUsed[slot] && this.hashes[slot] !== hash) slot = (slot + 1) & this.mask;
    this.isUsed[slot] = 1;
    this.hashes[slot] = hash;
    return slot;
  }

  /** Adds a sequence of base ranks, where -1 is a break. `onWord` is told where each word ends. */
  add(ranks: Int8Array, weight: number, onWord?: (slot: number, end: number) => void): void {
    let hash = 0;
    let run = 0;
    let previous = -1;
    for (let at = 0; at < ranks.length; at++) {
      const rank = ranks[at]!;
      if (rank < 0) {
        hash = 0;
        run = 0;
        previous = -1;
        continue;
      }
      hash = (Math.imul(hash, MULTIPLIER) + rank + 1) | 0;
      if (++run > this.wordLength)
        hash = (hash - Math.imul(ranks[at - this.wordLength]! + 1, this.firstBaseWeight)) | 0;
      if (run < this.wordLength) continue;
      const slot = this.slotOf(hash);
      if (previous >= 0) {
        this.counts[4 * previous + rank]! += weight;
        this.next[4 * previous + rank] = slot;
      }
      onWord?.(slot, at + 1);
      previous = slot;
    }
  }
}

/** Follows the reads from a step off the reference, commonest way first, until they come back to it. */
function pathsBack(graph: WordGraph, firstEdge: number, minReads: number): { bases: string; end: number }[] {
  const paths: { bases: string; end: number }[] = [];
  const visited = new Set<number>();
  const stack = [{ edge: firstEdge, before: '' }];
  while (stack.length > 0 && visited.size < MAX_STEPS && paths.length < MAX_PATHS) {
    const { edge, before } = stack.pop()!;
    const slot = graph.next[edge]!;
    const bases = before + 'ACGT'[edge & 3];
    if (graph.places[slot]! >= 0) paths.push({ bases, end: graph.places[slot]! });
    if (graph.places[slot]! >= 0 || visited.has(slot) || bases.length > MAX_PATH_BASES) continue;
    visited.add(slot);
    const edges = [0, 1, 2, 3]
      .map((rank) => 4 * slot + rank)
      .sort((a, b) => graph.counts[a]! - graph.counts[b]!);
    // Coverage may thin to one read inside a long insertion; a side road needs as many as the first step.
    for (const onward of edges)
      if (graph.counts[onward]! >= (onward === edges[3] ? 1 : minReads))
        stack.push({ edge: onward, before: bases });
  }
  return paths;
}

function ranksOf(read: Read): Int8Array {
  const ranks = new Int8Array(read.length);
  for (let at = 0; at < read.length; at++)
    ranks[at] = read.quality(at) < MIN_BASE_QUALITY ? -1 : BASE_RANKS[read.base(at)]!;
  return ranks;
}

/**
 * Assembles the reads, clipped ends included, and returns the edits of each way in which at least `minReads`
 * of them leave the span's sequence and return to it. It finds what is too long for an aligner to place.
 */
export function assemble(
  reference: ReferenceSlice,
  span: Span,
  reads: readonly Read[],
  minReads: number,
  isWanted: (whole: Edit) => boolean,
): Edit[][] {
  const codes = reference.codes.subarray(span.start - reference.start, span.end - reference.start);
  const referenceRanks = Int8Array.from(codes, (code) => BASE_RANKS[code]!);
  const sequences = reads.map(ranksOf);
  const found = new Map<string, Edit[]>();
  for (const wordLength of WORD_LENGTHS) {
    const words = sequences.reduce(
      (sum, { length }) => sum + Math.max(0, length - wordLength + 1),
      codes.length,
    );
    const graph = new WordGraph(wordLength, words);
    const referenceSlots: number[] = [];
    graph.add(referenceRanks, 0, (slot, end) => {
      graph.places[slot] = graph.places[slot] === NOT_IN_REFERENCE ? end : REPEATED;
      referenceSlots.push(slot);
    });
    for (const ranks of sequences) graph.add(ranks, 1);

    // A repeated word is no landmark: paths run through it, and start and end only at unique ones.
    for (const slot of referenceSlots) {
      const place = graph.places[slot]!;
      for (let rank = 0; rank < 4 && place >= 0; rank++) {
        const edge = 4 * slot + rank;
        if (graph.counts[edge]! < minReads || graph.places[graph.next[edge]!] === place + 1) continue;
        for (const { bases, end } of pathsBack(graph, edge, minReads)) {
          const from = span.start + Math.min(place, end) - wordLength;
          const sequence = reference.text(from, span.start + place) + bases;
          const replaced = { start: from, end: span.start + end };
          const whole = trimmedEdit(reference, replaced, sequence);
          if (wordLength < TRUSTED_WORD_LENGTH && lengthChange(whole) > MAX_UNTRUSTED_INSERTION) continue;
          if (!found.has(whole.key) && isWanted(whole))
            found.set(whole.key, spell(reference, replaced, sequence));
        }
      }
    }
  }
  return [...found.values()];
}
