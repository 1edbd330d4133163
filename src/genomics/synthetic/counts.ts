// A run's counts of fragments, with what makes real ones hard: sexes, two batches, GC and each target's own noise.
import type { CountTable } from '../formats/count-table.js';
import { Random } from './random.js';

export interface CountPlan {
  seed: number;
  /** How many targets each has. */
  contigs: Record<string, number>;
  /** Even ones are women. */
  samples: number;
  /** A usual target's fragments. */
  depth: number;
  events: { sample: number; first: number; size: number; ratio: number }[];
}

const TARGETS_PER_GENE = 10;

export function syntheticCounts({ seed, contigs, samples, depth, events }: CountPlan): CountTable {
  const random = new Random(seed);
  const targets = Object.entries(contigs).flatMap(([chrom, count]) =>
    Array.from({ length: count }, (_, at) => ({
      chrom,
      start: 2000 * (at + 1),
      end: 2000 * (at + 1) + 150,
      name: `${chrom}G${Math.floor(at / TARGETS_PER_GENE)}`,
      inheritedAs: chrom === 'X' || chrom === 'Y' ? chrom : ('autosome' as const),
      gc: 0.3 + 0.4 * random.fraction(),
    })),
  ) satisfies CountTable['targets'];
  const efficiencies = targets.map(() => Math.exp(random.normal(0, 0.3)));
  const batchEffects = targets.map(() => random.normal(0, 0.15));

  const countsOf = (sample: number) => {
    const scale = depth * Math.exp(random.normal(0, 0.2));
    const gcSlope = random.normal(0, 1);
    const copies = sample % 2 === 0 ? { autosome: 2, X: 2, Y: 0 } : { autosome: 2, X: 1, Y: 1 };
    const ratios = new Float32Array(targets.length).fill(1);
    for (const event of events)
      if (event.sample === sample) ratios.fill(event.ratio, event.first, event.first + event.size);
    return Uint32Array.from(targets, ({ inheritedAs, gc }, at) => {
      const bias = gcSlope * (gc - 0.5) + (sample % 4 < 2 ? batchEffects[at]! : 0) + random.normal(0, 0.03);
      const mean = (scale * efficiencies[at]! * Math.exp(bias) * ratios[at]! * copies[inheritedAs]) / 2;
      return Math.max(0, Math.round(random.normal(mean, Math.sqrt(mean))));
    });
  };
  return {
    targets,
    samples: Array.from({ length: samples }, (_, sample) => ({
      name: `S${sample}`,
      sex: 'unknown',
      counts: countsOf(sample),
    })),
  };
}
