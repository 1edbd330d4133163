import { canonicalContig } from '../core/variants/variant.js';
import { buildOfContigs, type Build } from './formats/build.js';
import type { Genome } from './genome.js';
import { subtractIntervals, type Interval } from './intervals.js';

/** 0-based, with the end excluded. */
const PSEUDOAUTOSOMAL: Record<Build, Record<'X' | 'Y', [number, number][]>> = {
  GRCh38: {
    X: [
      [10_000, 2_781_479],
      [155_701_382, 156_030_895],
    ],
    Y: [
      [10_000, 2_781_479],
      [56_887_902, 57_217_415],
    ],
  },
  GRCh37: {
    X: [
      [60_000, 2_699_520],
      [154_931_043, 155_260_560],
    ],
    Y: [
      [10_000, 2_649_520],
      [59_034_049, 59_363_566],
    ],
  },
};

const contigOf = ({ contigs }: Pick<Genome, 'contigs'>, chromosome: 'X' | 'Y') =>
  contigs.find(({ name }) => canonicalContig(name) === chromosome);

/** The parts of X or Y that the two share. None are known in a genome of no known build. */
export function pseudoautosomalRegions(genome: Pick<Genome, 'contigs'>, chromosome: 'X' | 'Y'): Interval[] {
  const contig = contigOf(genome, chromosome);
  const build = contig && buildOfContigs([contig]);
  if (!contig || !build) return [];
  return PSEUDOAUTOSOMAL[build][chromosome].map(([start, end]) => ({ chrom: contig.name, start, end }));
}

/** The part of X or Y of which a man has one copy. In a genome of no known build that is the whole contig. */
export function sexSpecificRegions(genome: Pick<Genome, 'contigs'>, chromosome: 'X' | 'Y'): Interval[] {
  const contig = contigOf(genome, chromosome);
  if (!contig) return [];
  const whole = { chrom: contig.name, start: 0, end: contig.length };
  return subtractIntervals([whole], pseudoautosomalRegions(genome, chromosome));
}
