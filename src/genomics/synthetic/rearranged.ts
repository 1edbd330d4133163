// Capture reads of a person with large events, each of whose haplotypes is put together from pieces of the reference.
import { genomeOf, type Genome } from '../genome.js';
import { IntervalIndex, type Interval } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import type { Capture } from './library.js';
import { simulateReads, type SimulatedPair, type SimulationOptions } from './reads.js';

/** A stretch of the reference, or new bases. */
export type Piece = (Interval & { isReversed?: boolean }) | string;

export interface Haplotype {
  /** The reference, or a copy of it with substitutions. */
  genome: Genome;
  chromosomes: Piece[][];
  depth: number;
}

/** A probe holds a molecule by no fewer of its bases. */
const MIN_BAITED_BASES = 30;

function assemble({ genome, chromosomes }: Haplotype, targets: IntervalIndex) {
  const sequences: Record<string, string> = {};
  const baited: Interval[] = [];
  for (const [chrom, pieces] of Object.entries(chromosomes)) {
    let bases = '';
    for (const piece of pieces) {
      if (typeof piece === 'string') {
        bases += piece;
        continue;
      }
      for (const target of targets.overlapping(piece.chrom, piece.start, piece.end)) {
        const from = Math.max(target.start, piece.start);
        const to = Math.min(target.end, piece.end);
        const start = bases.length + (piece.isReversed ? piece.end - to : from - piece.start);
        if (to - from >= MIN_BAITED_BASES) baited.push({ chrom, start, end: start + to - from });
      }
      const forward = genome.bases(piece.chrom, piece.start, piece.end);
      bases += piece.isReversed ? reverseComplement(forward) : forward;
    }
    sequences[chrom] = bases;
  }
  return { genome: genomeOf(sequences), targets: baited };
}

/** A molecule is captured by whatever it still has of a target, wherever that now lies. */
export function* simulateRearranged(
  haplotypes: readonly Haplotype[],
  options: Pick<SimulationOptions, 'seed' | 'readLength' | 'paired'> & { design: Capture },
): Iterable<SimulatedPair> {
  const index = new IntervalIndex(options.design.targets);
  for (const [at, haplotype] of haplotypes.entries()) {
    const { genome, targets } = assemble(haplotype, index);
    yield* simulateReads({
      ...options,
      seed: options.seed * haplotypes.length + at,
      genome,
      people: [{ variants: [] }],
      design: { ...options.design, targets },
      depth: haplotype.depth,
    });
  }
}
