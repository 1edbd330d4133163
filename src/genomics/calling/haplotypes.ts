import { applyEdits, byPosition, lengthChange, shiftLeft, type Edit } from './edits.js';
import type { Noise } from './noise.js';
import { snvOf, visitDifferences } from './pileup.js';
import { groupIntoMutations } from './priors.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type Read, type SortedReads } from './reads.js';
import { Realigner, templateOf, type Template } from './realign.js';
import { overlaps, type ReferenceSlice, type Span } from './sequence.js';
import { spell } from './spelling.js';
import { fromPhred } from './statistics.js';
import { FLANK, type Window } from './windows.js';

/** One version of a window's sequence. */
export interface Haplotype {
  sequence: string;
  /** In their one spelling. */
  edits: Edit[];
  /** How unexpected each edit is, by its key. The edits of one mutation share its cost. */
  priors: Map<string, number>;
  /** For each of the window's reads, in phred units. */
  costs: Uint8Array;
}

/**
 * The most that one molecule can say, since it may be misplaced or a chimera. A read that maps as well
 * elsewhere still says a little, so that its variant is reported, and flagged, rather than missed.
 */
const [MIN_FRAGMENT_PHRED, MAX_FRAGMENT_PHRED] = [10, 45];
const MAX_READ_HAPLOTYPES = 12;
const CHANCES = Float64Array.from({ length: MAX_FRAGMENT_PHRED + 1 }, (_, phred) => fromPhred(phred));

/** For each aligned block that reaches the span: the reference position of the read's first base. */
function diagonalsOf(read: Read, span: Span): number[] {
  const diagonals: number[] = [];
  let [position, offset] = [read.start, 0];
  for (let index = 0; index < read.operations; index++) {
    const [operation, length] = [read.operation(index), read.operationLength(index)];
    const start = position === read.start ? position - read.leftClip : position;
    const end = position + length + (position + length === read.end ? read.rightClip : 0);
    if (operation === MATCH && overlaps({ start, end }, span)) diagonals.push(position - offset);
    if (operation === MATCH || operation === DELETION) position += length;
    if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
  }
  return diagonals.length > 0 ? diagonals : [read.start - read.leftClip];
}

/** The haplotypes that have been tried for a window, each scored once against its reads. */
export class HaplotypePool {
  readonly haplotypes: Haplotype[] = [];
  readonly reads: Read[];
  /** The reads of each molecule, by their places in `reads`. */
  readonly fragments: number[][];
  /** Every edit that was proposed, or that a haplotype turned out to have. */
  readonly edits = new Map<string, Edit>();
  readonly span: Span;
  private readonly bySequence = new Map<string, Haplotype>();
  private readonly diagonals: number[][];
  private readonly realigner: Realigner;
  private readonly bestCosts: Uint8Array;

  constructor(
    readonly window: Window,
    readonly reference: ReferenceSlice,
    reads: SortedReads,
    private readonly noise: Noise,
  ) {
    this.span = reference.around(window, FLANK);
    this.reads = reads.touching(window);
    this.diagonals = this.reads.map((read) => diagonalsOf(read, this.span));
    this.realigner = new Realigner(noise);
    this.bestCosts = new Uint8Array(this.reads.length).fill(255);
    const mates = new Map<number, number[]>();
    this.reads.forEach(
      ({ fragment }, index) => mates.get(fragment)?.push(index) ?? mates.set(fragment, [index]),
    );
    this.fragments = [...mates.values()];

    for (const edit of window.proposals.flat()) this.edits.set(edit.key, edit);
    const seeds = [[], ...window.proposals, ...(this.edits.size > 1 ? this.commonestInReads() : [])];
    for (const edits of seeds) for (const edit of this.get(edits).edits) this.edits.set(edit.key, edit);
  }

  /** The haplotype that the edits make; they must be in order and not conflict. */
  get(written: readonly Edit[]): Haplotype {
    const { reference, span } = this;
    const sequence = applyEdits(reference, span, written);
    let haplotype = this.bySequence.get(sequence);
    if (haplotype) return haplotype;
    const edits = spell(reference, span, sequence);
    const priors = new Map<string, number>();
    for (const mutation of groupIntoMutations(edits, reference))
      for (const { key } of mutation.edits) priors.set(key, mutation.phred / mutation.edits.length);
    haplotype = { sequence, edits, priors, costs: this.score(edits) };
    this.bySequence.set(sequence, haplotype);
    this.haplotypes.push(haplotype);
    return haplotype;
  }

  /**
   * How likely each molecule is under the haplotype, relative to the one that suits it best so far. Mates
   * that overlap repeat whatever happened to their molecule, so only the firmer of the two counts.
   */
  likelihoods({ costs }: Haplotype): Float64Array {
    const { fragments, reads, bestCosts } = this;
    const likelihoods = new Float64Array(fragments.length);
    for (let at = 0; at < fragments.length; at++) {
      let phred = 0;
      for (const index of fragments[at]!) {
        const limit = Math.min(
          MAX_FRAGMENT_PHRED,
          Math.max(MIN_FRAGMENT_PHRED, reads[index]!.mappingQuality),
        );
        phred = Math.max(phred, Math.min(limit, costs[index]! - bestCosts[index]!));
      }
      likelihoods[at] = CHANCES[phred]!;
    }
    return likelihoods;
  }

  private score(edits: readonly Edit[]): Uint8Array {
    const layouts = new Map<string, { template: Template; shifts: number[] }>();
    const layoutOf = (insert: Span | null) => {
      // Under a primer a read shows the primer, which is the reference whatever the sample has.
      const shown = insert
        ? edits.filter(({ start, end }) => start >= insert.start && end <= insert.end)
        : edits;
      const key = shown.length === edits.length ? 'all' : shown.map((edit) => edit.key).join();
      let layout = layouts.get(key);
      if (!layout) {
        let shift = -this.span.start;
        const shifts = [...new Set([shift, ...shown.map((edit) => (shift += lengthChange(edit)))])];
        const template = templateOf(applyEdits(this.reference, this.span, shown), this.noise);
        layouts.set(key, (layout = { template, shifts: shifts.sort((a, b) => a - b) }));
      }
      return layout;
    };
    const costs = new Uint8Array(this.reads.length);
    this.reads.forEach((read, index) => {
      const { template, shifts } = layoutOf(read.insert);
      // The aligner may have held the read by its part before any of the gaps, or after it.
      const diagonals: number[] = [];
      for (const diagonal of this.diagonals[index]!)
        for (const shift of shifts) diagonals.push(diagonal + shift);
      if (diagonals.length > shifts.length) diagonals.sort((a, b) => a - b);
      costs[index] = this.realigner.cost(read, template, diagonals);
      this.bestCosts[index] = Math.min(this.bestCosts[index]!, costs[index]);
    });
    return costs;
  }

  /** The combinations of proposed edits that the aligner shows in two reads or more. */
  private commonestInReads(): Edit[][] {
    const combinations = new Map<string, { edits: Edit[]; reads: number }>();
    for (const read of this.reads) {
      const edits: Edit[] = [];
      const note = (edit: Edit) => {
        const isInside = edit.start >= this.span.start && edit.end <= this.span.end;
        if (isInside && this.edits.has(shiftLeft(edit, this.reference).key)) edits.push(edit);
      };
      visitDifferences(read, this.reference, (position, base) => note(snvOf(position, base)), note);
      const key = edits.map((edit) => edit.key).join();
      if (edits.length > 1) combinations.set(key, { edits, reads: (combinations.get(key)?.reads ?? 0) + 1 });
    }
    return [...combinations.values()]
      .filter(({ reads }) => reads > 1)
      .sort((a, b) => b.reads - a.reads)
      .slice(0, MAX_READ_HAPLOTYPES)
      .map(({ edits }) => edits.sort(byPosition));
  }
}
