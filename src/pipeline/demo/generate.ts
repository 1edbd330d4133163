import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sex } from '../../core/analysis/kinds.js';
import type { Allele } from '../../core/variants/variant.js';
import { formatBed } from '../../genomics/formats/bed.js';
import { genomeOf, type Genome } from '../../genomics/genome.js';
import type { Interval } from '../../genomics/intervals.js';
import { codingAllele, consequenceOf } from '../../genomics/synthetic/coding-changes.js';
import { formatGff3, plantGene, type SyntheticGene } from '../../genomics/synthetic/genes.js';
import { formatFasta, syntheticSequences } from '../../genomics/synthetic/genome.js';
import { Random } from '../../genomics/synthetic/random.js';
import { simulateReads, writeFastq } from '../../genomics/synthetic/reads.js';
import { formatClinvar } from '../../genomics/synthetic/vcf.js';
import { buildOnce } from '../build-once.js';
import { CONTIG_LENGTHS, DEMO_SEED, DEMO_VERSION, GENES, SAMPLES, VARIANTS, type Site } from './plan.js';

/** A normalised allele and what an analysis should say of it. */
export interface DemoVariant extends Allele {
  hz: 'het' | 'hom';
  gene: string;
  /** One of its Sequence Ontology terms. */
  func: string;
  /** CLNSIG in the demo's ClinVar-shaped file; null if it is not there. */
  significance: string | null;
}

export interface DemoSample {
  name: string;
  /** As declared. The genome has no sex chromosomes. */
  sex: Sex;
  /** Illumina's names: `SYNTH-A_S1_L001_R1_001.fastq.gz`. */
  readSets: { lane: number; R1: string; R2: string }[];
  /** The same files as one list. */
  fastq: string[];
  /** All the variants that the sample has, in the genome's order. */
  planted: DemoVariant[];
}

/** Paths of generated files. Nothing in them is real. */
export interface Demo {
  /** Holds all of them. */
  folder: string;
  fasta: string;
  genes: string;
  bed: string;
  clinvar: string;
  samples: DemoSample[];
}

export type KnownVariant = Omit<DemoVariant, 'hz'> & { copies: number[]; site: Site };

const DEPTH = 80;
/** Targets reach this far into the introns. */
export const TARGET_FLANK = 20;
const PLANTED_FILE = 'planted.json';

function demoIn(folder: string, variants: KnownVariant[]): Demo {
  const samples = SAMPLES.map(({ name, sex, lanes }, index): DemoSample => {
    const readSets = Array.from({ length: lanes }, (_, before) => {
      const path = (track: string) =>
        join(folder, `${name}_S${index + 1}_L00${before + 1}_${track}_001.fastq.gz`);
      return { lane: before + 1, R1: path('R1'), R2: path('R2') };
    });
    const planted = variants.flatMap(({ copies, site: _site, ...variant }): DemoVariant[] =>
      copies[index] ? [{ ...variant, hz: copies[index] === 2 ? 'hom' : 'het' }] : [],
    );
    return { name, sex, readSets, fastq: readSets.flatMap(({ R1, R2 }) => [R1, R2]), planted };
  });
  return {
    folder,
    fasta: join(folder, 'synthetic-genome.fa'),
    genes: join(folder, 'synthetic-genes.gff3'),
    bed: join(folder, 'synthetic-panel.bed'),
    clinvar: join(folder, 'synthetic-clinvar.vcf'),
    samples,
  };
}

/** The genome with its genes, the panel's targets, and every variant that the demo knows. */
export function demoWorld(random: Random): {
  sequences: ReturnType<typeof syntheticSequences>;
  genes: SyntheticGene[];
  genome: Genome;
  targets: Interval[];
  variants: KnownVariant[];
} {
  const sequences = syntheticSequences(random, CONTIG_LENGTHS);
  const genes = GENES.map((plan) => plantGene(sequences, random, plan));
  const genome = genomeOf(sequences);
  const byPlace = <T extends { chrom: string }>(items: T[], position: (item: T) => number) =>
    items.sort((a, b) => Number(a.chrom > b.chrom) - Number(a.chrom < b.chrom) || position(a) - position(b));

  const targets = genes.flatMap(({ symbol, cds }) =>
    cds.map(({ chrom, start, end }) => ({
      chrom,
      start: start - TARGET_FLANK,
      end: end + TARGET_FLANK,
      name: symbol,
    })),
  );
  const variants = VARIANTS.map(({ exon, change, ...known }): KnownVariant => {
    const gene = genes.find(({ symbol }) => symbol === known.gene)!;
    return {
      ...codingAllele(genome, gene, exon, change),
      ...known,
      site: `${gene.symbol}/${exon}`,
      func: consequenceOf(change),
    };
  });
  byPlace(targets, ({ start }) => start);
  byPlace(variants, ({ pos }) => pos);
  return { sequences, genes, genome, targets, variants };
}

async function writeDemo(folder: string): Promise<void> {
  const random = new Random(DEMO_SEED);
  const { sequences, genes, genome, targets, variants } = demoWorld(random);
  const demo = demoIn(folder, variants);
  await writeFile(demo.fasta, formatFasta(sequences));
  await writeFile(demo.genes, formatGff3(genes));
  await writeFile(demo.bed, formatBed(targets));
  await writeFile(demo.clinvar, formatClinvar(genome, variants));
  await writeFile(join(folder, PLANTED_FILE), JSON.stringify(variants));
  for (const { readSets, planted } of demo.samples) {
    const person = {
      variants: planted.map((variant) => ({ ...variant, fraction: variant.hz === 'hom' ? 1 : 0.5 })),
    };
    const design = { targets, duplicateShare: 0.06, offTargetShare: 0.12 };
    const depth = DEPTH / readSets.length;
    for (const { lane, ...paths } of readSets)
      writeFastq(
        simulateReads({ seed: random.integer(1, 1e6), genome, people: [person], design, depth, lane }),
        paths,
      );
  }
}

/** Makes the demo's synthetic data in a subfolder of `folder`, unless it is there already. The bytes are always the same. */
export async function generateDemo(folder: string): Promise<Demo> {
  const made = await buildOnce(join(folder, `synthetic-v${DEMO_VERSION}`), writeDemo);
  return demoIn(made, JSON.parse(await readFile(join(made, PLANTED_FILE), 'utf8')) as KnownVariant[]);
}
