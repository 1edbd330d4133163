// Synthetic capture reads of a woman's exome: uneven from target to target, with duplicates and reads off the targets.
import type { Genome } from '../../src/genomics/genome.js';
import { firstAbove, IntervalIndex } from '../../src/genomics/intervals.js';
import { reverseComplement } from '../../src/genomics/sequence.js';
import type { SyntheticGene } from '../../src/genomics/synthetic/genes.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { ADAPTERS, sequence, type SimulatedPair } from '../../src/genomics/synthetic/reads.js';

const FLANK = 1000;
const SHARES = { offTarget: 0.25, duplicates: 0.12, homozygous: 0.38, indels: 0.08 };
const BASES_PER_VARIANT = 1300;
const INSERT = { mean: 250, deviation: 60, least: 60 };
/** Of the logarithm of a target's efficiency. One target in a thousand is captured 30 times as well. */
const CAPTURE = { deviation: 0.5, greedyShare: 0.001, greed: 30 };

export interface Woman {
  seed: number;
  /** Each gene with its flanks, twice. A lost copy is null. */
  copies: (string | null)[][];
  /** `chrom:pos:alt` of those in coding sequence. */
  codingSnvs: Set<string>;
}

export function womanOf(seed: number, genes: SyntheticGene[], genome: Genome, lost: Set<string>): Woman {
  const random = new Random(seed);
  const codingSnvs = new Set<string>();
  const copies = genes.map(({ chrom, start, end, cds, symbol }) => {
    const bases = genome.bases(chrom, start - FLANK, end + FLANK);
    if (lost.has(symbol)) return [bases, null];
    const both = [bases, bases];
    // From the right, so that an indel moves nothing that is still to come.
    const step = () => random.integer(30, 2 * BASES_PER_VARIANT);
    for (let at = bases.length - step(); at > 0; at -= step()) {
      const isSnv = !random.chance(SHARES.indels);
      const [removed, added] = isSnv
        ? [1, random.otherBase(bases[at]!)]
        : random.pick<[number, string]>([
            [random.integer(1, 6), ''],
            [0, random.bases(random.integer(1, 6))],
          ]);
      for (const copy of random.chance(SHARES.homozygous) ? [0, 1] : [random.integer(0, 1)])
        both[copy] = both[copy]!.slice(0, at) + added + both[copy]!.slice(at + removed);
      const position = start - FLANK + at;
      if (isSnv && cds.some((part) => position >= part.start && position < part.end))
        codingSnvs.add(`${chrom}:${position + 1}:${added}`);
    }
    return both;
  });
  return { seed, copies, codingSnvs };
}

export function* exomeReads(
  { seed, copies }: Woman,
  { genes, genome }: { genes: SyntheticGene[]; genome: Genome },
  { pairs, readLength }: { pairs: number; readLength: number },
): Iterable<SimulatedPair> {
  const targets = genes.flatMap((gene, index) =>
    gene.cds.map(({ start, end }) => ({ index, from: start - gene.start + FLANK, length: end - start })),
  );
  const kit = new Random(0);
  let total = 0;
  const reached = Float64Array.from(targets, ({ length }) => {
    const greed = kit.chance(CAPTURE.greedyShare) ? CAPTURE.greed : 1;
    return (total += length * greed * Math.exp(kit.normal(0, CAPTURE.deviation)));
  });
  // The sequencer draws so often that its numbers come round again, which must not repeat the fragments.
  const [random, sequencer] = [new Random(seed + 1000), new Random(seed + 2000)];
  const inGenes = new IntervalIndex(genes);
  const withoutY = genome.contigs.filter(({ name }) => name !== 'chrY');
  // Reads off the targets go along the genome, since a file is slow to read at random.
  const contigBases = withoutY[0]!.length;
  const strayBases = withoutY.length * contigBases;
  const strayStep = Math.ceil(strayBases / (SHARES.offTarget * (1 - SHARES.duplicates) * pairs));
  let strayAt = 0;

  function fragment(): string | undefined {
    const length = Math.max(INSERT.least, Math.round(random.normal(INSERT.mean, INSERT.deviation)));
    if (random.chance(SHARES.offTarget)) {
      strayAt = (strayAt + random.integer(0, 2 * strayStep)) % strayBases;
      const start = Math.min(strayAt % contigBases, contigBases - length);
      const chrom = withoutY[Math.floor(strayAt / contigBases)]!.name;
      // They are the reference's sequence, so in a gene they would be another person's.
      return inGenes.overlaps(chrom, start, start + length)
        ? undefined
        : genome.bases(chrom, start, start + length);
    }
    const target = targets[firstAbove(reached, random.fraction() * total)]!;
    const start = target.from + random.integer(0, target.length) - random.integer(0, length);
    return random.pick(copies[target.index]!)?.slice(start, start + length);
  }

  for (let count = 0, molecule = 0; count < pairs; molecule++) {
    const bases = fragment();
    if (!bases) continue;
    const strands = [bases, reverseComplement(bases)];
    if (random.chance(0.5)) strands.reverse();
    do {
      const name = `SYNTHETIC:${seed}:FLOWCELL:1:1101:${count % 10_000}:${Math.floor(count++ / 10_000)}`;
      yield {
        R1: sequence(sequencer, name, strands[0]! + ADAPTERS.R1, readLength),
        R2: sequence(sequencer, name, strands[1]! + ADAPTERS.R2, readLength),
        molecule,
      };
    } while (random.chance(SHARES.duplicates));
  }
}
