import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { canonicalContig } from '../../core/variants/variant.js';
import { JunctionSurvey, type Sighting } from '../../genomics/breakpoints/sightings.js';
import { Block, CONTEXT_BASES, type DraftCall } from '../../genomics/calling/block.js';
import { sensitivityAt, type Sensitivity } from '../../genomics/calling/detection.js';
import { excerptOf, type Excerpt } from '../../genomics/calling/excerpt.js';
import { measureNoise } from '../../genomics/calling/noise.js';
import { decodeBam, SortedReads } from '../../genomics/calling/reads.js';
import type { Span } from '../../genomics/calling/sequence.js';
import { FLAG } from '../../genomics/formats/bam.js';
import { formatBed, type BedRegion } from '../../genomics/formats/bed.js';
import type { Genome } from '../../genomics/genome.js';
import { IntervalIndex, padIntervals, type Interval } from '../../genomics/intervals.js';
import type { CallerTask } from '../callers/caller.js';
import { readCallerOutput, type CallerClaim } from '../callers/read-output.js';
import { CALLERS, type CallerName } from '../callers/registry.js';
import { runProgram, streamPipe, type Command, type RunOptions } from '../programs/run.js';
import type { HotspotPart } from './hotspots.js';
import type { Shard } from './shards.js';

/** One shard's work, as plain data. */
export interface ShardTask {
  shard: Shard;
  fasta: string;
  bam: string;
  normal?: CallerTask['normal'];
  /** Made for the task, and removed after it. */
  folder: string;
  callers: CallerName[];
  /** Of the callers that have been run on the whole sample. */
  claims: CallerClaim[];
  isSomatic: boolean;
  /** Each read stands for a UMI family. */
  isConsensus: boolean;
  minDepth: number;
  /** Those of the shard's contig; null unless the reads are amplicons. */
  primers: BedRegion[] | null;
  hotspots: HotspotPart[];
}

export interface ShardResult {
  drafts: DraftCall[];
  sightings: Sighting[];
  sensitivities: (Sensitivity & { hotspot: number })[];
}

/** In the task's folder. Relative names make every shard's commands the same, so provenance lists them once. */
const FILES = { context: 'context.bed', regions: 'regions.bed' };
const SITE_FILES = { fasta: 'sites.fa', bed: 'sites.bed', bam: 'sites.bam' };
/** Unmapped, secondary, failed and duplicate records. */
const UNUSED_READS = '0x704';
/** Reads are loaded this far around the regions. */
const LOADED_BASES = 2 * CONTEXT_BASES;
/** A caller anchors an indel on the base before it, and may join close changes into one record. */
const SITE_PADDING = 4;

async function loadReads(bam: string, options: RunOptions): Promise<SortedReads> {
  const chunks: Buffer[] = [];
  const view: Command = [
    'samtools',
    'view',
    '-u',
    '--no-PG',
    '-F',
    UNUSED_READS,
    '-M',
    '-L',
    FILES.context,
    bam,
  ];
  for await (const chunk of streamPipe([view], options)) chunks.push(chunk);
  const stored = Buffer.concat(chunks.splice(0));
  return decodeBam(await promisify(gunzip)(stored, { chunkSize: stored.length + 1024 }));
}

const primaryOf = ({ all }: SortedReads) =>
  new SortedReads(all.filter(({ flags }) => !(flags & FLAG.supplementary)));

async function writeExcerpt(excerpt: Excerpt, folder: string, options: RunOptions): Promise<void> {
  const { fasta, bed, bam } = SITE_FILES;
  await writeFile(join(folder, fasta), excerpt.fasta);
  await writeFile(join(folder, `${fasta}.fai`), excerpt.fai);
  await writeFile(join(folder, bed), excerpt.bed);
  const output = `${bam}##idx##${bam}.bai`;
  await runProgram(['samtools', 'view', '-u', '--no-PG', '--write-index', '-o', output, '-'], {
    ...options,
    input: [excerpt.bam],
  });
}

const isMitochondrial = (shard: Shard) => canonicalContig(shard[0]!.chrom) === 'MT';

function padded(chrom: string, spans: Span[], padding: number, genome: Genome): Interval[] {
  const intervals = spans.map(({ start, end }) => ({ chrom, start, end }));
  return padIntervals(intervals, padding, () => genome.contig(chrom)?.length);
}

/** Makes the folder, with the BED files that `callerTask` names. */
export async function writeRegions(shard: Shard, genome: Genome, folder: string): Promise<void> {
  const { chrom } = shard[0]!;
  const regions = shard.flatMap((block) => block.regions);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, FILES.context), formatBed(padded(chrom, regions, LOADED_BASES, genome)));
  await writeFile(join(folder, FILES.regions), formatBed(padded(chrom, regions, SITE_PADDING, genome)));
}

export function callerTask(
  { shard, fasta, bam, normal, isSomatic, isConsensus, primers }: ShardTask,
  folder: string,
): CallerTask {
  const model = isSomatic || isMitochondrial(shard) ? 'mixture' : 'diploid';
  return {
    fasta,
    bam,
    normal,
    bed: FILES.regions,
    context: FILES.context,
    folder,
    model,
    isAmplicon: primers !== null,
    isConsensus: isConsensus && !isMitochondrial(shard),
  };
}

/** Looks at a shard's reads, has the callers call them, and settles everything that either suggested. */
export async function callShard(task: ShardTask, genome: Genome, outer: RunOptions): Promise<ShardResult> {
  const { shard, bam, folder, isSomatic, minDepth, primers } = task;
  const { chrom } = shard[0]!;
  const options = { ...outer, cwd: folder };
  const onRegions = callerTask(task, folder);
  const { model } = onRegions;

  await writeRegions(shard, genome, folder);
  const alignments = await loadReads(bam, options);
  const normalAlignments = task.normal && (await loadReads(task.normal.bam, options));
  const reads = primaryOf(alignments);
  const samples = { sample: reads, normal: normalAlignments && primaryOf(normalAlignments) };
  const primerIndex = primers && new IntervalIndex(primers);
  const regions = shard.flatMap((block) => block.regions);
  const covered = new IntervalIndex(padded(chrom, regions, LOADED_BASES, genome));
  const survey = (each: SortedReads) =>
    new JunctionSurvey({ chrom, reads: each, covered, primers: primerIndex }, genome);
  const junctions = survey(alignments);
  const normalJunctions = normalAlignments && survey(normalAlignments);
  const sightings = junctions.sightings.map((each) => ({ ...each, inNormal: normalJunctions?.count(each) }));
  const settings = { model, minDepth, isTumour: isSomatic && !isMitochondrial(shard) } as const;
  const blocks = shard.map((plan) => new Block(plan, genome, samples, settings, primerIndex));

  const noise = {
    sample: measureNoise(
      blocks.map(({ sample }) => sample.pileup),
      settings.isTumour && task.isConsensus,
    ),
    normal: task.normal && measureNoise(blocks.map(({ normal }) => normal!.pileup)),
  };
  const sites = padded(
    chrom,
    blocks.flatMap((block) => block.findSites(noise)),
    SITE_PADDING,
    genome,
  );
  const excerpt = task.callers.some((name) => CALLERS[name].scope === 'sites')
    ? excerptOf(sites, reads, genome)
    : null;
  if (excerpt) await writeExcerpt(excerpt, folder, options);
  for (const name of task.callers) {
    const caller = CALLERS[name];
    const isOnSites = caller.scope === 'sites';
    if (isOnSites && !excerpt) continue;
    const vcf = await caller.run(isOnSites ? { ...onRegions, ...SITE_FILES } : onRegions, options);
    for (const { call: written, evidence } of await readCallerOutput(name, join(folder, vcf), model)) {
      const call = isOnSites ? excerpt!.restore(written) : written;
      if (call.chrom === chrom) for (const block of blocks) block.addClaim(call, evidence);
    }
  }
  for (const { call, evidence } of task.claims) for (const block of blocks) block.addClaim(call, evidence);
  await rm(folder, { recursive: true });

  return {
    drafts: blocks.flatMap((block) =>
      block.calls(noise, (span, carriers) => junctions.echoedBy(span, carriers)),
    ),
    sightings,
    sensitivities: task.hotspots.map((part) => ({
      hotspot: part.hotspot,
      ...sensitivityAt(part, reads, noise.sample),
    })),
  };
}
