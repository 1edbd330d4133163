import { dirname, join } from 'node:path';
import { variantKey, type Allele } from '../../src/core/variants/variant.js';
import { median } from '../../src/genomics/calling/statistics.js';
import { scatterAlleles, type Person, type PlantedVariant } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { countKnownVariants } from '../../src/pipeline/count-known.js';
import { RESULT_FILES } from '../../src/pipeline/job.js';
import { openBam } from '../../src/pipeline/reads/alignments.js';
import { inputFile } from '../../tests/support/jobs.js';
import { CONTIG, humanSlice, writeCase, writeTruth } from './simulated-case.js';
import { callsIn, passing, score, TEST_DATA, type Row, type Score, type Workspace } from './workspace.js';

const readsOf = (folder: string, sample: string) => [
  { R1: join(folder, `${sample}_R1.fastq.gz`), R2: join(folder, `${sample}_R2.fastq.gz`) },
];

const besideCalls = (vcf: string) => ({
  bam: join(dirname(vcf), RESULT_FILES.reads),
  index: join(dirname(vcf), RESULT_FILES.readsIndex),
});

async function countPassing(vcf: string, alleles: readonly Allele[]): Promise<number> {
  const passed = new Set(passing(await callsIn(vcf)).map(variantKey));
  return alleles.filter((allele) => passed.has(variantKey(allele))).length;
}

async function realPair(workspace: Workspace, name: string) {
  const folder = join(TEST_DATA, 'data/tumour', name);
  const alone = await workspace.analyse(folder, { reads: readsOf(folder, 'NORMAL') });
  const normal = { name: 'NORMAL', ...besideCalls(alone.vcf) };
  const { vcf } = await workspace.analyse(folder, {
    type: 'somat',
    reads: readsOf(folder, 'TUMOUR'),
    normal,
  });
  return { folder, vcf, ...(await score(vcf, folder)) };
}

const tally = ({ snv, indel }: Score) =>
  `${snv.tp + indel.tp} found, ${snv.fn + indel.fn} missed, ${snv.fp + indel.fp} false`;

export async function realPairs(workspace: Workspace): Promise<Row[]> {
  const mixture = await realPair(workspace, 'mixture_pair_brca1');
  const inherited = await callsIn(join(mixture.folder, 'germline.vcf.gz'));
  const inheritedPassing = await countPassing(mixture.vcf, inherited);
  const mutect2 = await score(join(mixture.folder, 'mutect2.vcf.gz'), mixture.folder);
  const ceph = await realPair(workspace, 'ceph_pair_chr20');
  const cellLine = await realPair(workspace, 'hcc1395_pair_chr1');
  return [
    {
      work: '`mixture_pair_brca1`: F1 of SNVs, false SNVs, germline variants passing',
      target: '≥ 0.85, ≤ 2, 0',
      result: `${mixture.snv.f1?.toFixed(3)}, ${mixture.snv.fp}, ${inheritedPassing} of ${inherited.length}`,
      baselines: `Mutect2 ${mutect2.snv.f1?.toFixed(3)}, ${mutect2.snv.fp}`,
      isMet: mixture.snv.f1! >= 0.85 && mixture.snv.fp <= 2 && inheritedPassing === 0,
    },
    {
      work: "`ceph_pair_chr20`, against Strelka2's calls",
      target: 'All found',
      result: tally(ceph),
      isMet: ceph.snv.fn + ceph.indel.fn === 0,
    },
    {
      work: "`hcc1395_pair_chr1`, against DeepSomatic's call",
      target: 'Found, ≤ 1 false',
      result: tally(cellLine),
      isMet: cellLine.snv.fn === 0 && cellLine.snv.fp + cellLine.indel.fp <= 1,
    },
  ];
}

const FRACTIONS = [0.02, 0.05, 0.2];
/** Of every eight places, three have a somatic variant and five an inherited one: 200 at each fraction, and 1,000. */
const INHERITED_FRACTIONS = [0.5, 0.5, 0.5, 0.5, 1];
const PLACES = 1600;
const SPACING = 125;
const MARGIN = 1000;

export async function simulatedPair(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  // With room to spare, since the spacing is random.
  const bases = Math.round(1.08 * PLACES * SPACING);
  const genome = await humanSlice(random, bases + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + bases }];
  const cycle = [...FRACTIONS, ...INHERITED_FRACTIONS];
  const variants = scatterAlleles(random, genome, targets, { spacing: SPACING, indelShare: 0.2 })
    .slice(0, PLACES)
    .map((allele, at): PlantedVariant => ({
      ...allele,
      fraction: cycle[at % cycle.length]!,
      haplotype: random.chance(0.5) ? 1 : 2,
    }));
  const inherited = variants.filter(({ fraction }) => fraction >= 0.5);
  const somatic = variants.filter(({ fraction }) => fraction < 0.5);

  function simulate(name: string, people: Person[], depth: number): string {
    const folder = workspace.folder(name);
    writeCase(folder, targets, { seed: seed + depth, genome, people, design: { targets }, depth });
    return folder;
  }
  const tumour = simulate('pair-tumour', [{ variants }], 500);
  async function found(vcf: string, truth: Allele[]): Promise<Score> {
    writeTruth(tumour, truth);
    return score(vcf, tumour);
  }
  async function recalls(vcf: string): Promise<number[]> {
    const counts: number[] = [];
    for (const fraction of FRACTIONS) {
      const { snv, indel } = await found(
        vcf,
        somatic.filter((each) => each.fraction === fraction),
      );
      counts.push(snv.tp + indel.tp);
    }
    return counts;
  }
  const alone = await workspace.analyse(tumour, { type: 'somat' });
  const foundAlone = await recalls(alone.vcf);
  const aligned = { kind: 'alignment', file: await inputFile(besideCalls(alone.vcf).bam) } as const;

  const rows: Row[] = [];
  for (const tumourShare of [0, 0.03]) {
    const people = [
      { variants: inherited, share: 1 - tumourShare },
      { variants, share: tumourShare },
    ];
    const { vcf: normalCalls } = await workspace.analyse(simulate(`pair-normal-${tumourShare}`, people, 100));
    const normal = { name: 'NORMAL', ...besideCalls(normalCalls) };
    const { vcf } = await workspace.analyse(tumour, { type: 'somat', reads: aligned, normal });
    const foundInPair = await recalls(vcf);
    const { snv, indel } = await found(vcf, somatic);
    const work = `Simulated pair, 500× and 100×, ${100 * tumourShare}% tumour in the normal`;
    rows.push(
      {
        work: `${work}: found of ${somatic.length / FRACTIONS.length} at 2%, 5%, 20%`,
        target: 'As many as alone',
        result: foundInPair.join(', '),
        baselines: `Tumour alone ${foundAlone.join(', ')}`,
        isMet: foundInPair.every((count, at) => count >= foundAlone[at]!),
      },
      {
        work: `${work}: germline or false calls passing`,
        target: '≤ 1 in 1,000',
        result: `${snv.fp + indel.fp} with ${inherited.length} germline variants`,
        isMet: snv.fp + indel.fp <= inherited.length / 1000,
      },
    );
  }
  return rows;
}

const KNOWN = { places: 300, spacing: 100, depth: 3000, fractions: [0, 0.002, 0.005] };

/** Without UMIs, and so at the sequencer's own error rate. */
export async function knownVariants(workspace: Workspace): Promise<Row[]> {
  const { seed } = workspace;
  const { places, spacing, depth, fractions } = KNOWN;
  const random = new Random(seed);
  const genome = await humanSlice(random, places * spacing + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + places * spacing }];
  const known = scatterAlleles(random, genome, targets, { spacing, indelShare: 0.2 }).map((allele, at) => ({
    ...allele,
    fraction: fractions[at % fractions.length]!,
  }));
  const folder = workspace.folder('known');
  const people = [{ variants: known.filter(({ fraction }) => fraction > 0) }];
  writeCase(folder, targets, { seed, genome, people, design: { targets }, depth });
  const { vcf } = await workspace.analyse(folder, { type: 'somat' });
  const reads = { alignments: await openBam(besideCalls(vcf).bam), primers: null };
  const counts = await countKnownVariants(reads, known, genome, new AbortController().signal);

  const rows: Row[] = [];
  for (const fraction of fractions) {
    const planted = known.filter((each) => each.fraction === fraction);
    const own = planted.map((each) => counts[known.indexOf(each)]!);
    const detected = own.filter(({ isDetected }) => isDetected).length;
    const promised = own.filter(({ limit }) => limit !== null && limit <= fraction);
    const kept = promised.filter(({ isDetected }) => isDetected).length;
    const limit = (100 * median(own.map((count) => count.limit ?? 1))).toFixed(2);
    rows.push({
      work: `Known variants at ${100 * fraction}%, simulated 3,000× with no UMIs: detected`,
      target: fraction === 0 ? '≤ 1' : '≥ 0.9 of those at or over their limit',
      result: `${detected} of ${own.length}; ${fraction === 0 ? `median limit ${limit}%` : `${kept} of ${promised.length} at or over their limit`}`,
      baselines: `Calling ${await countPassing(vcf, planted)}`,
      isMet: fraction === 0 ? detected <= 1 : promised.length > 0 ? kept >= 0.9 * promised.length : null,
    });
  }
  return rows;
}
