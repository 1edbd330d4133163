import { codingAllele } from '../../../genomics/synthetic/coding-changes.js';
import type { SyntheticGene } from '../../../genomics/synthetic/genes.js';
import {
  childOf,
  population,
  randomPerson,
  scatterAlleles,
  type Person,
  type PopulationSite,
} from '../../../genomics/synthetic/people.js';
import type { Random } from '../../../genomics/synthetic/random.js';
import type { AssertedAllele } from '../../../genomics/synthetic/vcf.js';
import { targetsOf, type ExomeGenome } from './genome.js';
import { geneSymbol, PLANTED, SCREENED, SCREENED_GENES, type PlantedPart, type TrioPart } from './plan.js';

export type ExomeSite = PopulationSite & AssertedAllele;

export interface ExomePopulation {
  /** In the genome's order, the planted ones among them. A frequency of 0 is never seen. */
  sites: ExomeSite[];
  planted: Record<PlantedPart, ExomeSite>;
  trio: Record<TrioPart, Person>;
  screened: Record<string, Person>;
  /** Rare alleles of the first screened person that nobody has classified. */
  unclassified: ExomeSite[];
}

/** Gives a person some 22,000 variants, as an exome has. */
const SITE_SPACING = 38;
const RARE_SHARE = 0.12;
export const RARE_BELOW = 0.01;
/** A real population has far more rare sites than this one, so each is carried more often than its frequency says. */
const RARE_CARRIAGE = 0.025;
const UNCLASSIFIED_COUNT = 30;

const isRare = ({ frequency }: PopulationSite) => frequency < RARE_BELOW;

function significanceOf(random: Random, frequency: number): string | null {
  if (!random.chance(0.15)) return null;
  if (frequency >= RARE_BELOW) return 'Benign';
  if (random.chance(0.04)) return 'Pathogenic';
  return random.pick(['Likely_benign', 'Uncertain_significance']);
}

function scatterSites(random: Random, { genome }: ExomeGenome, gene: SyntheticGene): ExomeSite[] {
  const alleles = scatterAlleles(random, genome, targetsOf(gene), {
    spacing: SITE_SPACING,
    indelShare: 0.02,
  });
  // Left-aligning an indel can move it onto its neighbour.
  const apart = alleles.filter(({ pos }, index) => {
    const before = alleles[index - 1];
    return !before || pos > before.pos + before.ref.length;
  });
  return population(random, apart).map((site) => {
    const frequency = random.chance(RARE_SHARE)
      ? random.pick([0, 0.00002, 0.0001, 0.0006, 0.004])
      : site.frequency;
    return { ...site, frequency, gene: gene.symbol, significance: significanceOf(random, frequency) };
  });
}

function plantSites({ genome, genes }: ExomeGenome): Record<PlantedPart, ExomeSite> {
  const sites = Object.entries(PLANTED).map(([part, plan]) => {
    const gene = genes.find(({ symbol }) => symbol === plan.gene)!;
    const allele = codingAllele(genome, gene, plan.exon, plan.change);
    return [
      part,
      { ...allele, gene: plan.gene, significance: plan.significance, frequency: plan.frequency ?? 0 },
    ];
  });
  return Object.fromEntries(sites) as Record<PlantedPart, ExomeSite>;
}

function withCopies(person: Person, sites: ExomeSite[], copies: number): Person {
  if (copies === 0) return person;
  return { variants: [...person.variants, ...sites.map((site) => ({ ...site, fraction: copies / 2 }))] };
}

export function exomePopulation(random: Random, world: ExomeGenome): ExomePopulation {
  const planted = plantSites(world);
  const plantedIn = (symbol: string) =>
    Object.values(planted)
      .filter(({ gene }) => gene === symbol)
      .sort((a, b) => a.pos - b.pos);
  // A planted gene has nothing else, so what it shows is certain.
  const sites = world.genes.flatMap((gene) =>
    plantedIn(gene.symbol).length > 0 ? plantedIn(gene.symbol) : scatterSites(random, world, gene),
  );
  const background = sites.filter((site) => !Object.values(planted).includes(site));
  const screenedGenes = new Set(Array.from({ length: SCREENED_GENES }, (_, index) => geneSymbol(index + 1)));
  const isScreened = ({ gene }: ExomeSite) => screenedGenes.has(gene);
  const unclassified = background
    .filter((site) => isScreened(site) && isRare(site) && site.significance === null)
    .slice(0, UNCLASSIFIED_COUNT);
  const drawn = background
    .filter((site) => !unclassified.includes(site))
    .map((site) => (isRare(site) ? { ...site, frequency: RARE_CARRIAGE } : site));

  const mother = randomPerson(random, drawn);
  const father = randomPerson(random, drawn);
  const trio = { child: childOf(random, drawn, father, mother), mother, father };
  for (const [part, { copies }] of Object.entries(PLANTED))
    for (const member of Object.keys(trio) as TrioPart[])
      trio[member] = withCopies(trio[member], [planted[part as PlantedPart]], copies[member]);

  const screenedSites = drawn.filter(isScreened);
  const screened = SCREENED.map((name, index): [string, Person] => {
    const added = index === 0 ? [planted.shared, ...unclassified] : [planted.shared];
    return [name, withCopies(randomPerson(random, screenedSites), added, 1)];
  });
  return { sites, planted, trio, screened: Object.fromEntries(screened), unclassified };
}
