// One made-up patient on the demo's genome: their blood, their tumour, and plasma after surgery and at relapse.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { variantKey } from '../../core/variants/variant.js';
import { formatBed } from '../../genomics/formats/bed.js';
import { IntervalIndex, padIntervals } from '../../genomics/intervals.js';
import type { PlantedVariant } from '../../genomics/synthetic/people.js';
import { Random } from '../../genomics/synthetic/random.js';
import { simulateReads, writeFastq } from '../../genomics/synthetic/reads.js';
import { buildOnce } from '../build-once.js';
import { demoWorld, TARGET_FLANK } from './generate.js';
import { DEMO_SEED, DEMO_VERSION, type Site } from './plan.js';

type Fractions = Record<Site, number>;

const INHERITED: Fractions = { 'SYNTH1/2': 0.5, 'SYNTH1/3': 0.5, 'SYNTH3/3': 1 };
/** The tumour has lost the other copy of its inherited stop in SYNTH1. */
const TUMOUR: Fractions = { 'SYNTH1/2': 0.85, 'SYNTH1/3': 0.85, 'SYNTH1/5': 0.35, 'SYNTH5/3': 0.18 };

// prettier-ignore
const SPECIMENS = {
  blood: { name: 'SYNTH-P-BLOOD', date: '2026-01-12', material: 'Synthetic blood', depth: 60, fractions: {} },
  tumour: { name: 'SYNTH-P-TUMOUR', date: '2026-01-12', material: 'Synthetic tumour', depth: 200, fractions: TUMOUR },
  remission: { name: 'SYNTH-P-PLASMA1', date: '2026-03-02', material: 'Synthetic plasma', depth: 900, fractions: {} },
  // Under the calling threshold.
  relapse: { name: 'SYNTH-P-PLASMA2', date: '2026-09-14', material: 'Synthetic plasma', depth: 900, fractions: { 'SYNTH1/5': 0.006 } },
} satisfies Record<string, { name: string; date: string; material: string; depth: number; fractions: Fractions }>;

export type Specimen = keyof typeof SPECIMENS;

export interface DemoSeries {
  bed: string;
  samples: Record<Specimen, { name: string; date: string; material: string; fastq: [string, string] }>;
  /** The keys of the tumour's own two variants, and of the inherited stop. */
  somatic: string[];
  inherited: string;
}

/** Fewer than the demo's other panel has, so that these samples are no references for that one's. */
const PANEL_GENES = ['SYNTH1', 'SYNTH3', 'SYNTH5'];
const BED = 'synthetic-tumour-panel.bed';
/** Far enough into a target's intronic edge to change no splice site. */
const SNP_OFFSET = 4;

/** Makes them in a subfolder of `folder`, unless they are there already. */
export async function generateSeries(folder: string): Promise<DemoSeries> {
  const random = new Random(DEMO_SEED);
  const { genome, genes, variants } = demoWorld(random);
  const targetsOf = (symbols: string[]) =>
    padIntervals(
      genes.flatMap(({ symbol, cds }) => (symbols.includes(symbol) ? cds : [])),
      TARGET_FLANK,
    );
  const targets = targetsOf(PANEL_GENES);
  // The fingerprint needs more places than the demo's variants are.
  const places = targets.flatMap(({ chrom, start, end }) =>
    [start + SNP_OFFSET, end - SNP_OFFSET].map((pos) => ({ chrom, pos })),
  );
  const snps = places.map(({ chrom, pos }, at): PlantedVariant => {
    const ref = genome.bases(chrom, pos - 1, pos);
    return { chrom, pos, ref, alt: random.otherBase(ref), fraction: at % 2 === 0 ? 1 : 0.5 };
  });
  const firstGene = new IntervalIndex(targetsOf(['SYNTH1']));
  const filesIn = (place: string, name: string) => ({
    R1: join(place, `${name}_R1.fastq.gz`),
    R2: join(place, `${name}_R2.fastq.gz`),
  });
  const made = await buildOnce(join(folder, `synthetic-series-v${DEMO_VERSION}`), async (draft) => {
    await writeFile(join(draft, BED), formatBed(targets));
    for (const { name, depth, fractions } of Object.values(SPECIMENS)) {
      const shares: Fractions = { ...INHERITED, ...fractions };
      const carried = variants.flatMap((variant) =>
        shares[variant.site] ? { ...variant, fraction: shares[variant.site]! } : [],
      );
      // A lost copy takes all of its gene's SNPs with it.
      const balance = shares['SYNTH1/2']!;
      const own = snps.map((snp) =>
        snp.fraction < 1 && firstGene.overlaps(snp.chrom, snp.pos - 1, snp.pos)
          ? { ...snp, fraction: balance }
          : snp,
      );
      const people = [{ variants: [...carried, ...own].sort((a, b) => a.pos - b.pos) }];
      const design = { targets, offTargetShare: 0.05 };
      writeFastq(
        simulateReads({ seed: random.integer(2e6, 3e6), genome, people, design, depth }),
        filesIn(draft, name),
      );
    }
  });
  const samples = Object.entries(SPECIMENS).map(([specimen, { name, date, material }]) => [
    specimen,
    { name, date, material, fastq: Object.values(filesIn(made, name)) },
  ]);
  const keyOf = (wanted: Site) => variantKey(variants.find(({ site }) => site === wanted)!);
  return {
    bed: join(made, BED),
    samples: Object.fromEntries(samples) as DemoSeries['samples'],
    somatic: [keyOf('SYNTH1/5'), keyOf('SYNTH5/3')],
    inherited: keyOf('SYNTH1/2'),
  };
}
