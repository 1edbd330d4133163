import { genomeOf, type Genome } from '../../../genomics/genome.js';
import type { Interval } from '../../../genomics/intervals.js';
import { plantGene, type SyntheticGene } from '../../../genomics/synthetic/genes.js';
import { syntheticSequences, type Sequences } from '../../../genomics/synthetic/genome.js';
import type { Random } from '../../../genomics/synthetic/random.js';
import { CONTIG_COUNT, GENES_PER_CONTIG, geneSymbol } from './plan.js';

export interface ExomeGenome {
  sequences: Sequences;
  genome: Genome;
  /** In the genome's order. */
  genes: SyntheticGene[];
}

const EXONS = { fewest: 4, most: 5 };
/** Room for the longest gene. */
const GENE_SLOT_BASES = 1200 * EXONS.most;
/** Targets reach this far into the introns. */
const TARGET_FLANK = 60;

export function exomeGenome(random: Random): ExomeGenome {
  const contigs = Array.from({ length: CONTIG_COUNT }, (_, index) => `synth${index + 1}`);
  const length = (GENES_PER_CONTIG + 1) * GENE_SLOT_BASES;
  const sequences = syntheticSequences(random, Object.fromEntries(contigs.map((name) => [name, length])));
  const genes: SyntheticGene[] = [];
  for (const chrom of contigs)
    for (let slot = 0; slot < GENES_PER_CONTIG; slot++)
      genes.push(
        plantGene(sequences, random, {
          symbol: geneSymbol(genes.length + 1),
          chrom,
          start: (slot + 0.5) * GENE_SLOT_BASES,
          strand: random.chance(0.5) ? '+' : '-',
          exonCount: random.integer(EXONS.fewest, EXONS.most),
        }),
      );
  return { sequences, genome: genomeOf(sequences), genes };
}

/** From left to right. */
export function targetsOf({ symbol, cds }: SyntheticGene): (Interval & { name: string })[] {
  return cds
    .map(({ chrom, start, end }) => ({
      chrom,
      start: start - TARGET_FLANK,
      end: end + TARGET_FLANK,
      name: symbol,
    }))
    .sort((a, b) => a.start - b.start);
}
