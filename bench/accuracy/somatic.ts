import { scatterAlleles, type PlantedVariant } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { CONTIG, humanSlice, writeCase, writeTruth } from './simulated-case.js';
import { besideBaselines, readCase, score, type Row, type Score, type Workspace } from './workspace.js';

export async function realMixture(workspace: Workspace): Promise<Row[]> {
  const folder = readCase('mixture_brca1_grch38');
  const result = await score((await workspace.analyse(folder, { type: 'somat' })).vcf, folder);
  const text = ({ snv }: Score) => String(snv.f1?.toFixed(3));
  return [
    {
      work: 'Real reads of `mixture_brca1_grch38` as a tumour: F1 of SNVs',
      target: '≥ 0.85',
      result: text(result),
      baselines: besideBaselines((await workspace.baselineScores(folder)).map(text)),
      isMet: result.snv.f1! >= 0.85,
    },
  ];
}

const TIERS = [
  { fraction: 0.02, recall: 0.85 },
  { fraction: 0.05, recall: 0.97 },
  { fraction: 0.2, recall: 0.99 },
];
const [TARGET_BASES, MARGIN, SPACING] = [200_000, 1000, 250];

export async function lowFractions(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  const genome = await humanSlice(random, TARGET_BASES + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + TARGET_BASES }];
  const variants = scatterAlleles(random, genome, targets, { spacing: SPACING, indelShare: 0.2 }).map(
    (allele, at): PlantedVariant => ({
      ...allele,
      fraction: TIERS[at % TIERS.length]!.fraction,
      haplotype: at % 2 ? 1 : 2,
    }),
  );
  const folder = workspace.folder('low-fractions');
  writeCase(folder, targets, { seed, genome, people: [{ variants }], design: { targets }, depth: 500 });
  const { vcf } = await workspace.analyse(folder, { type: 'somat' });

  const rows: Row[] = [];
  for (const { fraction, recall } of TIERS) {
    writeTruth(
      folder,
      variants.filter((variant) => variant.fraction === fraction),
    );
    const { snv, indel } = await score(vcf, folder);
    const [found, planted] = [snv.tp + indel.tp, snv.tp + indel.tp + snv.fn + indel.fn];
    rows.push({
      work: `Simulated 500×: recall at ${100 * fraction}%`,
      target: `≥ ${recall}`,
      result: `${(found / planted).toFixed(3)} (${found} of ${planted})`,
      isMet: found / planted >= recall,
    });
  }
  writeTruth(folder, variants);
  const { snv, indel } = await score(vcf, folder);
  const falseCalls = snv.fp + indel.fp;
  return [
    ...rows,
    {
      work: 'Simulated 500×: false PASS calls',
      target: '≤ 1 in 100 kb',
      result: `${falseCalls} in ${TARGET_BASES / 1000} kb`,
      isMet: falseCalls <= TARGET_BASES / 100_000,
    },
  ];
}
