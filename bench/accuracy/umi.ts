import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { variantKey } from '../../src/core/variants/variant.js';
import { readBytes } from '../../src/genomics/decoding/bytes.js';
import { FLAG, scanBam } from '../../src/genomics/formats/bam.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { readInStep } from '../../src/genomics/formats/fastq/tracks.js';
import { scatterAlleles, type PlantedVariant } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { readStructureFor, simulateUmiReads } from '../../src/genomics/synthetic/umi-reads.js';
import { familySizeOf } from '../../src/genomics/umi/family-stats.js';
import { ReadLayout } from '../../src/genomics/umi/layout.js';
import { inputFile } from '../../tests/support/jobs.js';
import { CONTIG, humanSlice, SLIPPAGE, writeCase, writeTruth } from './simulated-case.js';
import { callsIn, passing, score, TEST_DATA, type Row, type Workspace } from './workspace.js';

/** Each 10 kb are about a million read pairs. */
const TARGET_BASES = 1000 * Number(process.env.UMI_KILOBASES ?? 100);
const MARGIN = 1000;
const MOLECULES = 5000;
const SPACING = 100;
const FRACTIONS = [0.005, 0.001];
const LIBRARIES = [
  { name: 'single-strand', duplex: false, umiLength: 12, copies: 3 },
  { name: 'duplex', duplex: true, umiLength: 4, copies: 2 },
];

const umiCase = (name: string) => join(TEST_DATA, 'data/tumour', name);
const panelWith = (readStructure: string) => ({ preprocessing: { trim: true, readStructure } });
const percent = (fraction: number) => `${+(100 * fraction).toFixed(2)}%`;

async function simulatedLibrary(workspace: Workspace, library: (typeof LIBRARIES)[number]): Promise<Row[]> {
  const { seed } = workspace;
  const random = new Random(seed);
  const genome = await humanSlice(random, TARGET_BASES + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + TARGET_BASES }];
  const variants = scatterAlleles(random, genome, targets, { spacing: SPACING, indelShare: 0.2 }).map(
    (allele, at): PlantedVariant => ({ ...allele, fraction: FRACTIONS[at % 2]!, haplotype: at % 2 ? 1 : 2 }),
  );
  const folder = workspace.folder(`umi-${library.name}`);
  const options = { seed, genome, people: [{ variants }], design: { targets }, depth: MOLECULES };
  writeCase(folder, targets, options, simulateUmiReads({ ...options, ...library, slippage: SLIPPAGE }));
  const hotspots = join(folder, 'hotspots.bed');
  writeFileSync(hotspots, formatBed(variants.map(({ chrom, pos }) => ({ chrom, start: pos - 1, end: pos }))));
  const panel = { ...panelWith(readStructureFor(library)), hotspots: await inputFile(hotspots) };
  const { vcf, qc } = await workspace.analyse(folder, { type: 'somat', panel });

  const work = `Simulated ${library.name} UMIs`;
  const rows: Row[] = [];
  for (const fraction of FRACTIONS) {
    writeTruth(
      folder,
      variants.filter((variant) => variant.fraction === fraction),
    );
    const { snv, indel } = await score(vcf, folder);
    const found = snv.tp + indel.tp;
    const planted = found + snv.fn + indel.fn;
    const isJudged = fraction === FRACTIONS[0];
    rows.push({
      work: `${work}: recall at ${percent(fraction)}`,
      target: isJudged ? '≥ 0.95' : '',
      result: `${(found / planted).toFixed(3)} (${found} of ${planted})`,
      baselines: `Nine published assays: ${isJudged ? '0.55 to 0.96' : '0.17 to 0.68'}`,
      isMet: isJudged ? found / planted >= 0.95 : null,
    });
  }
  writeTruth(folder, variants);
  const { snv, indel } = await score(vcf, folder);
  const limits = qc.hotspots!.map(({ detection_limit }) => detection_limit ?? 1).sort((a, b) => a - b);
  return [
    ...rows,
    {
      work: `${work}: false PASS calls`,
      target: '≤ 1 in 100 kb',
      result: `${snv.fp + indel.fp} in ${TARGET_BASES / 1000} kb`,
      isMet: snv.fp + indel.fp <= TARGET_BASES / 100_000,
    },
    {
      work: `${work}: unique depth; mean family; median stated limit`,
      target: '',
      result: `${Math.round(qc.umi!.unique_depth!)}; ${qc.umi!.mean_family_size}; ${percent(limits[limits.length >> 1]!)}`,
      isMet: null,
    },
  ];
}

export const singleStrandUmis = (workspace: Workspace): Promise<Row[]> =>
  simulatedLibrary(workspace, LIBRARIES[0]!);
export const duplexUmis = (workspace: Workspace): Promise<Row[]> =>
  simulatedLibrary(workspace, LIBRARIES[1]!);

async function simsen(workspace: Workspace): Promise<Row> {
  const folder = umiCase('umi_simsen_pik3ca');
  const reads = [{ R1: join(folder, 'SAMPLE_R1.fastq.gz') }];
  const { vcf } = await workspace.analyse(folder, { type: 'somat', reads, panel: panelWith('12M16S+T') });
  const call = passing(await callsIn(vcf)).find((each) => variantKey(each).endsWith('-77-A-G'));
  return {
    work: 'Real reads of `umi_simsen_pik3ca`: PIK3CA H1047R',
    target: 'Found',
    result: call ? `PASS, in ${call.allele_depth} of ${call.read_depth} molecules` : 'Missed',
    isMet: call !== undefined,
  };
}

const LARGE_FAMILY = 100;

async function deepFamilies(workspace: Workspace): Promise<Row> {
  const bed = join(workspace.folder('umi-deep'), 'targets.bed');
  writeFileSync(bed, formatBed([{ chrom: 'template', start: 20, end: 116 }]));
  const panel = panelWith('14M+T +T');
  const { vcf } = await workspace.analyse(umiCase('umi_deep_families'), { type: 'somat', bed, panel });
  const sizes: number[] = [];
  await scanBam(readBytes({ path: join(dirname(vcf), 'reads.bam'), name: 'reads.bam' }), (read) => {
    if (!(read.flags & (FLAG.second | FLAG.supplementary))) sizes.push(familySizeOf(read));
  });
  const large = sizes.filter((size) => size >= LARGE_FAMILY).sort((a, b) => b - a);
  return {
    work: 'Real reads of `umi_deep_families`: large families',
    target: 'Seven',
    result: `${large.length}, of ${large.at(-1)} to ${large[0]} pairs; ${sizes.length - large.length} small ones`,
    isMet: large.length === 7,
  };
}

async function duplexLayout(): Promise<Row> {
  const [R1, R2] = ['R1', 'R2'].map((name) => ({
    name,
    path: join(umiCase('umi_duplex_layout'), `SAMPLE_${name}.fastq.gz`),
  }));
  const layout = new ReadLayout(panelWith('2M1S+T 2M1S+T').preprocessing, { R1: R1!, R2 });
  await layout.check();
  const counts = { pairs: 0, read: 0, withN: 0 };
  for await (const [firsts, seconds] of readInStep([R1!, R2!])) {
    firsts!.forEach((first, at) => {
      const second = seconds![at]!;
      const wanted = [
        `${first.bases.slice(0, 2)}-${second.bases.slice(0, 2)}`,
        first.bases.slice(3),
        second.bases.slice(3),
      ];
      const umi = layout.takeUmi((track) => (track === 'R1' ? first : second));
      counts.pairs++;
      if ([umi, first.bases, second.bases].join() === wanted.join()) counts.read++;
      if (umi.slice(0, 2).includes('N')) counts.withN++;
    });
  }
  return {
    work: 'Real reads of `umi_duplex_layout`: pairs taken apart',
    target: 'All',
    result: `${counts.read} of ${counts.pairs}; ${counts.withN} with an N in the first UMI`,
    isMet: counts.read === counts.pairs,
  };
}

export async function realUmis(workspace: Workspace): Promise<Row[]> {
  return [await simsen(workspace), await deepFamilies(workspace), await duplexLayout()];
}
