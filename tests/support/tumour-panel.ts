// A made-up cancer panel, and the reads of its patients' normals and tumours.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Allele } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { genomeOf } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { formatGff3, plantGene, type SyntheticGene } from '../../src/genomics/synthetic/genes.js';
import { formatFasta } from '../../src/genomics/synthetic/genome.js';
import {
  population,
  randomPerson,
  scatterAlleles,
  type Person,
  type PlantedVariant,
} from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads, writeFastq } from '../../src/genomics/synthetic/reads.js';
import { formatGnomad } from '../../src/genomics/synthetic/vcf.js';

const REPEAT_SPACING = 300;
/** A run of 20 then slips in 15% of the molecules. */
const SLIPPAGE = 0.01;
const SUBCLONES = 3;

export interface PanelPlan {
  genes: number;
  /** Of each gene. */
  exons: number;
  repeats: number;
}

export interface Specimen {
  patient: Person;
  depth: number;
  /** Left out for a normal. */
  purity?: number;
  /** Their fractions are of the tumour cells' molecules. */
  mutations?: PlantedVariant[];
  /** Their fractions are of all molecules. */
  artefacts?: PlantedVariant[];
  /** In a tumour cell, by gene. */
  copies?: Record<string, number>;
  /** The share of the repeats that the tumour has shortened. */
  unstableShare?: number;
}

/** `GENE1` lies alone on `chr1`, and so on. The repeats have the last contig. */
export class TumourPanel {
  readonly genes: SyntheticGene[];
  readonly coding: Interval[];
  readonly repeats: Interval[] = [];
  readonly genome;
  readonly files;
  private readonly targets: Interval[];
  private readonly sites;

  constructor(
    readonly random: Random,
    private readonly folder: string,
    plan: PanelPlan,
    /** In place of genes with introns. */
    makeGenes = (sequences: Record<string, string>) =>
      Array.from({ length: plan.genes }, (_, at) => {
        const chrom = `chr${at + 1}`;
        sequences[chrom] = random.bases(1200 * plan.exons + 2000);
        return plantGene(sequences, random, {
          symbol: `GENE${at + 1}`,
          chrom,
          start: 1000,
          strand: '+',
          exonCount: plan.exons,
        });
      }),
  ) {
    const sequences: Record<string, string> = {};
    this.genes = makeGenes(sequences);
    const chrom = `chr${Object.keys(sequences).length + 1}`;
    let text = random.bases(1000);
    for (let left = plan.repeats; left > 0; left--) {
      const length = random.integer(12, 25);
      this.repeats.push({ chrom, start: text.length + 1, end: text.length + 1 + length });
      text += `C${random.pick('AT').repeat(length)}G${random.bases(REPEAT_SPACING)}`;
    }
    sequences[chrom] = text + random.bases(1000);
    this.genome = genomeOf(sequences);
    this.coding = this.genes.flatMap(({ cds }) => cds);
    this.targets = [...this.coding, ...this.repeats];
    this.sites = population(random, scatterAlleles(random, this.genome, this.coding, { spacing: 400 }));

    const write = (name: string, content: string) => {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    };
    this.files = {
      fasta: write('ref.fa', formatFasta(sequences)),
      bed: write('targets.bed', formatBed(this.targets)),
      genes: write('genes.gff3', formatGff3(this.genes)),
      gnomad: write('gnomad.vcf', formatGnomad(this.sites)),
    };
  }

  /** The repeat with so many bases more. */
  private resized({ chrom, start }: Interval, change: number): Allele {
    const run = this.genome.bases(chrom, start, start + 1).repeat(Math.abs(change));
    return { chrom, pos: start, ref: change < 0 ? `C${run}` : 'C', alt: change < 0 ? 'C' : `C${run}` };
  }

  /** A fifth of the repeats have an inherited allele of another length, as often longer as shorter. */
  patient(): Person {
    const { random } = this;
    const lengths = this.repeats
      .filter(() => random.chance(0.2))
      .map((repeat): PlantedVariant => ({
        ...this.resized(repeat, random.pick([-3, -2, -1, -1, 1, 1, 2, 3])),
        fraction: 0.5,
        haplotype: 2,
      }));
    return { variants: [...randomPerson(random, this.sites).variants, ...lengths] };
  }

  /** Coding changes, a tenth of them gaps, none of which lies near another or near an inherited one. */
  changes(count: number): Allele[] {
    const { random, genome, coding, sites } = this;
    const isFree = ({ chrom, pos }: Allele) =>
      !sites.some((site) => site.chrom === chrom && Math.abs(site.pos - pos) < 20);
    const spacing = Math.max(
      60,
      Math.floor(coding.reduce((sum, { start, end }) => sum + end - start, 0) / (3 * count)),
    );
    const all = scatterAlleles(random, genome, coding, { spacing, indelShare: 0.1 }).filter(isFree);
    return Array.from({ length: count }, () => all.splice(random.integer(0, all.length - 1), 1)[0]!);
  }

  private cells({
    patient,
    purity = 0,
    mutations = [],
    artefacts = [],
    copies = {},
    unstableShare = 0,
  }: Specimen): Person[] {
    const { random } = this;
    const inherited = [...patient.variants, ...artefacts];
    const unstable = this.repeats.filter(() => random.chance(unstableShare));
    // One copy of each is shortened, and each subclone by a different number of bases.
    const subclone = () => [
      ...inherited,
      ...mutations,
      ...unstable.map((repeat) => {
        const most = Math.floor((repeat.end - repeat.start) / 3);
        return { ...this.resized(repeat, -random.integer(1, most)), fraction: 0.5 };
      }),
    ];
    const changed = this.genes.filter(({ symbol }) => symbol in copies);
    const none = Object.fromEntries(this.genome.contigs.map(({ name }) => [name, 0]));
    const without = Object.fromEntries(changed.map(({ chrom }) => [chrom, 0]));
    return [
      { variants: inherited, share: 1 - purity },
      ...Array.from({ length: SUBCLONES }, () => ({
        variants: subclone(),
        share: purity / SUBCLONES,
        copies: without,
      })),
      ...changed.map(({ symbol, chrom }) => ({
        variants: [...inherited, ...mutations],
        share: (purity * copies[symbol]!) / 2,
        copies: { ...none, [chrom]: 2 },
      })),
    ];
  }

  /** Writes its FASTQ files. */
  sequence(name: string, specimen: Specimen): { R1: string; R2: string } {
    const people = this.cells(specimen);
    const depth = specimen.depth * people.reduce((sum, { share = 1 }) => sum + share, 0);
    const paths = {
      R1: join(this.folder, `${name}_R1.fastq.gz`),
      R2: join(this.folder, `${name}_R2.fastq.gz`),
    };
    const { genome, targets } = this;
    const seed = this.random.integer(1, 1e9);
    writeFastq(
      simulateReads({ seed, genome, people, design: { targets }, depth, slippage: SLIPPAGE }),
      paths,
    );
    return paths;
  }
}
