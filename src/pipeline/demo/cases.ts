import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Allele } from '../../core/variants/variant.js';
import { IntervalIndex } from '../../genomics/intervals.js';
import type { PopulationSite } from '../../genomics/synthetic/people.js';
import { Random } from '../../genomics/synthetic/random.js';
import { simulateReads, writeFastq } from '../../genomics/synthetic/reads.js';
import { formatGnomad, formatVcf } from '../../genomics/synthetic/vcf.js';
import { buildOnce } from '../build-once.js';
import { demoWorld, type DemoSample, type KnownVariant } from './generate.js';
import { CASES, DEMO_SEED, DEMO_VERSION, FREQUENCIES, SAMPLES, type CasePlan } from './plan.js';

/** More samples on the demo's genome, and the files that its other screens need. Nothing in them is real. */
export interface DemoCases {
  samples: Record<keyof typeof CASES, DemoSample>;
  gnomad: string;
  /** The first demo sample's genotypes, as a truth set. */
  truth: string;
}

function sampleIn(folder: string, plan: CasePlan, number: number, variants: KnownVariant[]): DemoSample {
  const [R1, R2] = ['R1', 'R2'].map((track) =>
    join(folder, `${plan.name}_S${number}_L001_${track}_001.fastq.gz`),
  ) as [string, string];
  const planted = variants
    .filter(({ site }) => site in plan.fractions)
    .map((variant) => ({
      ...variant,
      hz: plan.fractions[variant.site] === 1 ? ('hom' as const) : ('het' as const),
    }));
  return { name: plan.name, sex: plan.sex, readSets: [{ lane: 1, R1, R2 }], fastq: [R1, R2], planted };
}

function casesIn(folder: string, variants: KnownVariant[]): DemoCases {
  const samples = Object.entries(CASES).map(([role, plan], index) => [
    role,
    sampleIn(folder, plan, SAMPLES.length + index + 1, variants),
  ]);
  return {
    samples: Object.fromEntries(samples) as DemoCases['samples'],
    gnomad: join(folder, 'synthetic-gnomad.vcf'),
    truth: join(folder, 'synthetic-truth.vcf'),
  };
}

function frequentSites(variants: KnownVariant[]): PopulationSite[] {
  return variants.flatMap((variant) => {
    const frequency = FREQUENCIES[variant.site];
    return frequency === undefined ? [] : [{ ...variant, frequency }];
  });
}

const formatTruth = (variants: KnownVariant[]) =>
  formatVcf(
    ['##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">'],
    '\tFORMAT\tTRUTH',
    variants.flatMap((variant): [Allele, string][] =>
      variant.copies[0] ? [[variant, `.\tGT\t${variant.copies[0] === 2 ? '1/1' : '0/1'}`]] : [],
    ),
  );

/** Makes them in a subfolder of `folder`, unless they are there already. */
export async function generateCases(folder: string): Promise<DemoCases> {
  const random = new Random(DEMO_SEED);
  const { genome, genes, targets, variants } = demoWorld(random);
  const made = await buildOnce(
    join(folder, `synthetic-cases-v${DEMO_VERSION}.${Object.keys(CASES).length}`),
    async (draft) => {
      const { samples, gnomad, truth } = casesIn(draft, variants);
      await writeFile(gnomad, formatGnomad(frequentSites(variants)));
      await writeFile(truth, formatTruth(variants));
      for (const [role, { depth, fractions, paternal, deleted }] of Object.entries<CasePlan>(CASES)) {
        const carried = variants.flatMap((variant) => {
          const fraction = fractions[variant.site];
          return fraction
            ? [
                {
                  ...variant,
                  fraction,
                  haplotype: paternal?.includes(variant.site) ? (2 as const) : (1 as const),
                },
              ]
            : [];
        });
        const design = { targets, duplicateShare: 0.06, offTargetShare: 0.12 };
        // Past the seeds of the first samples, since a seed is also the run number in the reads' names.
        const seed = random.integer(1e6, 2e6);
        const lost = new IntervalIndex(
          genes.flatMap(({ symbol, cds }) =>
            symbol === deleted?.gene ? cds.filter((_, at) => deleted.exons.includes(at + 1)) : [],
          ),
        );
        const library = { seed, genome, people: [{ variants: carried }], design, depth };
        const left = targets.filter(({ chrom, start, end }) => !lost.overlaps(chrom, start, end));
        // The whole copy and the one with the deletion each give half of the reads.
        const reads = deleted
          ? [
              ...simulateReads({ ...library, depth: depth / 2 }),
              ...simulateReads({
                ...library,
                seed: seed + 1,
                depth: depth / 2,
                design: { ...design, targets: left },
              }),
            ]
          : simulateReads(library);
        writeFastq(reads, samples[role as keyof typeof CASES].readSets[0]!);
      }
    },
  );
  return casesIn(made, variants);
}
