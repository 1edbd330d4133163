import { QUALITY_CEILINGS } from '../umi/evidence.js';
import { applyEdits, byPosition, isSnv, lengthChange, shiftLeft, withEdits, type Edit } from './edits.js';
import { placeholdersIn } from './mitochondrion.js';
import type { Noise } from './noise.js';
import { snvOf, visitDifferences } from './pileup.js';
import { limitsOfSay } from './placement.js';
import { liesBetweenPrimers } from './primers.js';
import { groupIntoMutations } from './priors.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type Read, type SortedReads } from './reads.js';
import {
  BAND,
  MISFIT_PHRED,
  partOf,
  Realigner,
  templateOf,
  type ReadPart,
  type Template,
} from './realign.js';
import type { ReferenceSlice, Span } from './sequence.js';
import { spell } from './spelling.js';
import { fromPhred } from './statistics.js';
import { FLANK, type Model, type Window } from './windows.js';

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

/** The most that one molecule can say, since it may be a chimera or misplaced whatever its mapping quality. */
const MAX_FRAGMENT_PHRED = 45;
/** The copies of a molecule outvote a chimera, so a consensus may say as much as its best bases do. */
const MAX_CONSENSUS_PHRED = QUALITY_CEILINGS.duplex;
const MAX_READ_HAPLOTYPES = 12;
const RARE_SLIP_PHRED = 30;
const CHANCES = Float64Array.from({ length: MAX_CONSENSUS_PHRED + 1 }, (_, phred) => fromPhred(phred));

interface PlacedRead {
  part: ReadPart;
  insert: Span | null;
  /** For each aligned block that reaches the span: the reference position of the read's first base. */
  diagonals: number[];
}

/**
 * The part of a read that lies over the span; what it shows beyond belongs to another window. A clipped end is
 * laid down straight, and taken further by `inserted` bases, since it may hold an insertion.
 */
function placeRead(read: Read, span: Span, inserted: number): PlacedRead {
  const diagonals: number[] = [];
  let from = read.length;
  let to = 0;
  let position = read.start;
  let offset = 0;
  // Clipping a primer may leave a gap between the clip and the outermost aligned block.
  let firstBlock = 0;
  let lastBlock = read.operationCount - 1;
  while (firstBlock < lastBlock && read.operation(firstBlock) !== MATCH) firstBlock++;
  while (lastBlock > firstBlock && read.operation(lastBlock) !== MATCH) lastBlock--;
  for (let index = 0; index < read.operationCount; index++) {
    const operation = read.operation(index);
    const length = read.operationLength(index);
    const diagonal = position - offset;
    const start = index === firstBlock ? diagonal : position;
    const end = index === lastBlock ? diagonal + read.length : position + length;
    if (operation === MATCH && start < span.end && end > span.start) {
      diagonals.push(diagonal);
      from = Math.min(from, Math.max(start, span.start) - diagonal);
      to = Math.min(end, span.end) - diagonal;
    }
    if (operation === MATCH || operation === DELETION) position += length;
    if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
  }
  if (from < read.leftClip) from = Math.max(0, from - inserted);
  if (to > read.length - read.rightClip) to = Math.min(read.length, to + inserted);
  return { part: partOf(read, from, to), insert: read.insert, diagonals };
}

/** The haplotypes that have been tried for a window, each scored once against its reads. */
export class HaplotypePool {
  readonly haplotypes: Haplotype[] = [];
  readonly reads: Read[];
  /** The reads of each molecule, by their places in `reads`. */
  readonly fragments: number[][];
  /** Every edit that was proposed, or that a haplotype turned out to have. */
  readonly edits = new Map<string, Edit>();
  /** Several edits that an assembly or the reads show together. */
  readonly runs: Edit[][];
  readonly span: Span;
  private readonly bySequence = new Map<string, Haplotype>();
  private readonly placed: PlacedRead[];
  private readonly longestInsertion: number;
  private readonly longestRead: number;
  private readonly hasOnlySnvs: boolean;
  /** The most that each read can say, in phred units. */
  private readonly limits: number[];
  private readonly mostPhred: number;
  private readonly realigner: Realigner;
  private readonly bestCosts: Uint8Array;

  constructor(
    readonly window: Window,
    readonly reference: ReferenceSlice,
    reads: SortedReads,
    private readonly noise: Noise,
    model: Model,
  ) {
    this.span = reference.around(window, FLANK);
    this.reads = reads.touching(window);
    this.longestInsertion = window.proposals
      .flat()
      .reduce((most, edit) => Math.max(most, lengthChange(edit)), 0);
    this.longestRead = this.reads.reduce((most, { length }) => Math.max(most, length), 0);
    this.hasOnlySnvs = window.proposals.flat().every(isSnv);
    this.placed = this.reads.map((read) => placeRead(read, this.span, this.longestInsertion));
    this.mostPhred = noise.consensus ? MAX_CONSENSUS_PHRED : MAX_FRAGMENT_PHRED;
    this.limits = limitsOfSay(this.reads, model).map((limit) => Math.min(this.mostPhred, limit));
    this.realigner = new Realigner(noise);
    this.bestCosts = new Uint8Array(this.reads.length).fill(MISFIT_PHRED);
    const mates = new Map<number, number[]>();
    this.reads.forEach(
      ({ fragment }, index) => mates.get(fragment)?.push(index) ?? mates.set(fragment, [index]),
    );
    this.fragments = [...mates.values()];

    for (const edit of window.proposals.flat()) this.edits.set(edit.key, edit);
    const seeds = [[], ...window.proposals, ...(this.edits.size > 1 ? this.commonestInReads() : [])];
    // Knowing about how well each read can fit spares most of the work on the haplotypes that it does not.
    for (const edits of seeds) {
      this.layOut(edits, (read, index, template, diagonals) => {
        this.bestCosts[index] = this.realigner.straightCost(
          read,
          template,
          diagonals,
          this.bestCosts[index]!,
        );
      });
    }
    const spelt = [...new Set(seeds.map((edits) => this.get(edits).edits))];
    for (const edit of spelt.flat()) this.edits.set(edit.key, edit);
    this.runs = spelt.filter((edits) => edits.length > 1);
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
    const { fragments, limits, bestCosts } = this;
    const likelihoods = new Float64Array(fragments.length);
    for (let at = 0; at < fragments.length; at++) {
      let phred = 0;
      for (const index of fragments[at]!)
        phred = Math.max(phred, Math.min(limits[index]!, costs[index]! - bestCosts[index]!));
      likelihoods[at] = CHANCES[phred]!;
    }
    return likelihoods;
  }

  /**
   * How many reads a copy of the haplotype sheds over the window, relative to the reference. One with a long
   * deletion has fewer places for a read to start; every molecule of an amplicon gives the same.
   */
  readYield({ sequence }: Haplotype): number {
    const [read] = this.reads;
    if (!read || read.insert) return 1;
    const starts = this.window.end - this.window.start + this.longestRead;
    return (
      Math.max(this.longestRead / 2, starts + sequence.length - (this.span.end - this.span.start)) / starts
    );
  }

  /** How much worse a read fits the haplotype than the one that suits it best so far, in phred units. */
  penalty({ costs }: Haplotype, read: number): number {
    return Math.min(this.mostPhred, costs[read]! - this.bestCosts[read]!);
  }

  private score(edits: readonly Edit[]): Uint8Array {
    const { bestCosts } = this;
    const costs = new Uint8Array(this.reads.length);
    this.layOut(edits, (read, index, template, diagonals) => {
      const limit = Math.min(MISFIT_PHRED, bestCosts[index]! + this.mostPhred);
      // Among SNVs alone, and away from long repeats, a read that the aligner laid straight has no use for a gap.
      const isStraight =
        this.hasOnlySnvs &&
        this.reads[index]!.operationCount === 1 &&
        template.cheapestGap >= RARE_SLIP_PHRED;
      costs[index] = this.realigner[isStraight ? 'straightCost' : 'cost'](read, template, diagonals, limit);
      bestCosts[index] = Math.min(bestCosts[index]!, costs[index]);
    });
    return costs;
  }

  /** Visits each read with the haplotype as that read would show it, and the places where the read may lie. */
  private layOut(
    edits: readonly Edit[],
    visit: (read: ReadPart, index: number, template: Template, diagonals: number[]) => void,
  ): void {
    const layouts = new Map<string, { template: Template; shifts: number[] }>();
    const layoutOf = (insert: Span | null) => {
      // Under a primer a read shows the primer, which is the reference whatever the sample has.
      const shown = insert ? edits.filter((edit) => liesBetweenPrimers(edit, insert, this.reference)) : edits;
      const key = shown.length === edits.length ? 'all' : shown.map((edit) => edit.key).join();
      let layout = layouts.get(key);
      if (!layout) {
        // Long enough that no read runs off it, wherever the gaps move the read.
        const slack = shown.reduce(
          (sum, edit) => sum + Math.abs(lengthChange(edit)),
          this.longestInsertion + BAND,
        );
        const span = this.reference.around(this.span, slack);
        let shift = -span.start;
        const applied = withEdits(placeholdersIn(this.reference, span), shown);
        const shifts = [...new Set([shift, ...applied.map((edit) => (shift += lengthChange(edit)))])];
        const template = templateOf(applyEdits(this.reference, span, applied), this.noise);
        layouts.set(key, (layout = { template, shifts: shifts.sort((a, b) => a - b) }));
      }
      return layout;
    };
    const whole = layoutOf(null);
    this.placed.forEach(({ part, insert, diagonals: aligned }, index) => {
      const { template, shifts } = insert ? layoutOf(insert) : whole;
      // The aligner may have held the read by its part before any of the gaps, or after it.
      const diagonals: number[] = [];
      for (const diagonal of aligned) for (const shift of shifts) diagonals.push(diagonal + shift);
      if (aligned.length > 1) diagonals.sort((a, b) => a - b);
      visit(part, index, template, diagonals);
    });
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
