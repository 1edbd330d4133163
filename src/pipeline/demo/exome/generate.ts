import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { variantKey, type Allele } from '../../../core/variants/variant.js';
import { formatBed } from '../../../genomics/formats/bed.js';
import { formatGff3, type SyntheticGene } from '../../../genomics/synthetic/genes.js';
import { formatFasta } from '../../../genomics/synthetic/genome.js';
import {
  formatGenePhenotypes,
  formatObo,
  syntheticTerms,
  type GenePhenotypes,
  type SyntheticTerm,
} from '../../../genomics/synthetic/ontology.js';
import { Random } from '../../../genomics/synthetic/random.js';
import { formatCalls, formatClinvar, formatGnomad } from '../../../genomics/synthetic/vcf.js';
import { buildOnce } from '../../build-once.js';
import { exomeGenome, targetsOf } from './genome.js';
import { CHILD_SIGNS, EXOME_SEED, EXOME_VERSION, PLANTED, SCREENED, TRIO, type PlantedPart } from './plan.js';
import { exomePopulation } from './population.js';
import { formatKnownMutations, formatMutations, formatPatients } from './tables.js';

const FILES = {
  fasta: 'synthetic-exome.fa',
  genes: 'synthetic-exome.gff3',
  bed: 'synthetic-exome.bed',
  clinvar: 'synthetic-clinvar.vcf',
  gnomad: 'synthetic-gnomad.vcf',
  ontology: 'synthetic-terms.obo',
  genePhenotypes: 'synthetic-genes-to-phenotype.txt',
  /** A column for each of TRIO. */
  trio: 'synthetic-trio.vcf',
  patients: 'synthetic-patients.tsv',
  mutations: 'synthetic-mutations.tsv',
  /** Variants of the first of SCREENED, as pathogenic. They are not in `mutations`. */
  reclassified: 'synthetic-reclassified.tsv',
  planted: 'planted.json',
};

export type ExomeVariant = Allele & { id: string; gene: string };

/** Generated files. Nothing in them is real. */
export interface DemoExome {
  paths: Record<keyof typeof FILES, string>;
  /** A VCF for each of SCREENED, by name. */
  screened: Record<string, string>;
  trioNames: typeof TRIO;
  childSigns: string[];
  planted: Record<PlantedPart, ExomeVariant>;
}

function pathsIn(folder: string): DemoExome['paths'] {
  const paths = Object.entries(FILES).map(([key, name]) => [key, join(folder, name)]);
  return Object.fromEntries(paths) as DemoExome['paths'];
}

const screenedPath = (folder: string, name: string) => join(folder, `synthetic-${name}.vcf`);

function phenotypesOf(random: Random, terms: SyntheticTerm[], { symbol }: SyntheticGene): GenePhenotypes {
  if (symbol === PLANTED.maternal.gene) {
    const signs = terms.filter(({ name }) => CHILD_SIGNS.includes(name));
    return { symbol, inheritance: 'recessive', terms: signs.map(({ id }) => id) };
  }
  const signs = Array.from({ length: random.integer(2, 8) }, () => random.pick(terms).id);
  const isDominant =
    symbol === PLANTED.deNovo.gene || (symbol !== PLANTED.homozygous.gene && random.chance(0.35));
  return { symbol, inheritance: isDominant ? 'dominant' : 'recessive', terms: signs };
}

async function writeExome(folder: string): Promise<void> {
  const random = new Random(EXOME_SEED);
  const paths = pathsIn(folder);
  const world = exomeGenome(random);
  const { sites, planted, trio, screened, unclassified } = exomePopulation(random, world);
  await writeFile(paths.fasta, formatFasta(world.sequences));
  await writeFile(paths.genes, formatGff3(world.genes));
  await writeFile(paths.bed, formatBed(world.genes.flatMap(targetsOf)));
  await writeFile(paths.clinvar, formatClinvar(world.genome, sites));
  await writeFile(paths.gnomad, formatGnomad(sites.filter(({ frequency }) => frequency > 0)));

  const terms = syntheticTerms();
  await writeFile(paths.ontology, formatObo(terms));
  await writeFile(
    paths.genePhenotypes,
    formatGenePhenotypes(world.genes.map((gene) => phenotypesOf(random, terms, gene))),
  );
  await writeFile(paths.patients, formatPatients(random, terms));

  const family = { [TRIO.child]: trio.child, [TRIO.mother]: trio.mother, [TRIO.father]: trio.father };
  await writeFile(paths.trio, formatCalls(random, sites, family));
  const firstContig = sites.filter(({ chrom }) => chrom === planted.shared.chrom);
  for (const [name, person] of Object.entries(screened))
    await writeFile(screenedPath(folder, name), formatCalls(random, firstContig, { [name]: person }));

  const leftOut = new Set([...unclassified, ...Object.values(planted)]);
  await writeFile(
    paths.mutations,
    formatKnownMutations(
      random,
      sites.filter((site) => !leftOut.has(site)),
    ),
  );
  await writeFile(
    paths.reclassified,
    formatMutations(unclassified, () => 'CLASS4_LIKELYPATHOGINIC'),
  );
  const described = Object.entries(planted).map(([part, site]) => {
    const { chrom, pos, ref, alt, gene } = site;
    return [part, { id: variantKey(site), chrom, pos, ref, alt, gene }];
  });
  await writeFile(paths.planted, JSON.stringify(Object.fromEntries(described)));
}

/** Makes them in a subfolder of `folder`, unless they are there already. The bytes are always the same. */
export async function generateExome(folder: string, signal?: AbortSignal): Promise<DemoExome> {
  const made = await buildOnce(join(folder, `synthetic-exome-v${EXOME_VERSION}`), writeExome, signal);
  const paths = pathsIn(made);
  return {
    paths,
    screened: Object.fromEntries(SCREENED.map((name) => [name, screenedPath(made, name)])),
    trioNames: TRIO,
    childSigns: CHILD_SIGNS,
    planted: JSON.parse(await readFile(paths.planted, 'utf8')) as DemoExome['planted'],
  };
}
