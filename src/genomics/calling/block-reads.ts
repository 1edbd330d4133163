import type { BedRegion } from '../formats/bed.js';
import type { IntervalIndex } from '../intervals.js';
import type { Edit } from './edits.js';
import type { Noise } from './noise.js';
import { Pileup } from './pileup.js';
import { markInserts } from './primers.js';
import type { SortedReads } from './reads.js';
import type { ReferenceSlice, Span } from './sequence.js';
import { proposeFromReads, proposeShared, type Model, type Proposal, minShareOf } from './windows.js';

/** One sample's reads over a block, and what they suggest at a first look. */
export class BlockReads {
  readonly pileup: Pileup;
  private readonly besidePrimers: Edit[];

  constructor(
    readonly reads: SortedReads,
    { chrom, ...span }: Span & { chrom: string },
    reference: ReferenceSlice,
    primers: IntervalIndex<BedRegion> | null,
  ) {
    const near = reads.touching(span);
    this.besidePrimers = primers ? markInserts(near, chrom, primers, reference) : [];
    this.pileup = new Pileup(reference, near);
  }

  propose(model: Model, noise: Noise, isWanted: (span: Span) => boolean): Proposal[] {
    return [
      ...proposeFromReads(this.pileup, this.reads, { model, noise }, isWanted),
      ...proposeShared(this.besidePrimers.filter(isWanted), this.pileup, minShareOf(model, noise)),
    ];
  }
}
