import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { canonicalContig } from '../../core/variants/variant.js';
import { JunctionSurvey, type Sighting } from '../../genomics/breakpoints/sightings.js';
import { Block, CONTEXT_BASES, type DraftCall, type OfSamples } from '../../genomics/calling/block.js';
import { sensitivityAt, type Sensitivity } from '../../genomics/calling/detection.js';
import { excerptOf, type Excerpt } from '../../genomics/calling/excerpt.js';
import { measureNoise } from '../../genomics/calling/noise.js';
import { ReadDensity } from '../../genomics/calling/read-density.js';
import { SortedReads } from '../../genomics/calling/reads.js';
import type { Span } from '../../genomics/calling/sequence.js';
import { FLAG } from '../../genomics/formats/bam.js';
import { formatBed, type BedRegion } from '../../genomics/formats/bed.js';
import type { Genome } from '../../genomics/genome.js';
import { IntervalIndex, padIntervals, type Interval } from '../../genomics/intervals.js';
import type { CallerTask } from '../callers/caller.js';
import { readCallerOutput, type CallerClaim } from '../callers/read-output.js';
import { CALLERS, type CallerName } from '../callers/registry.js';
import { runProgram, type RunOptions } from '../programs/run.js';
import type { HotspotPart } from './hotspots.js';
import { loadReads, loadThinnedReads } from './load-reads.js';
import { cutDeepShard, type Shard } from './shards.js';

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
  /** As many as were planned for. */
  readsPerShard: number;
}

export interface ShardResult {
  drafts: DraftCall[];
  sightings: Sighting[];
  sensitivities: (Sensitivity & { hotspot: number })[];
}

/** In the task's folder. Relative names make every shard's commands the same, so provenance lists them once. */
const FILES = { context: 'context.bed', regions: 'regions.bed' };
const SITE_FILES = { fasta: 'sites.fa', bed: 'sites.bed', bam: 'sites.bam' };
/** A shard is cut when it has this many times the reads that were planned for it. */
const OVERFLOW = 2;
/** Where even the least piece has more reads, this many stand for them. A fraction of 0.1% is then on 100 molecules. */
const MAX_READS_AT_ONE_PLACE = 200_000;
/** Reads are loaded this far around the regions. */
const LOADED_BASES = 2 * CONTEXT_BASES;
/** A caller anchors an indel on the base before it, and may join close changes into one record. */
const SITE_PADDING = 4;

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

const regionsOf = (shard: Shard): Span[] => shard.flatMap((block) => block.regions);
const isMitochondrial = (shard: Shard) => canonicalContig(shard[0]!.chrom) === 'MT';

function padded(chrom: string, spans: Span[], padding: number, genome: Genome): Interval[] {
  const intervals = spans.map(({ start, end }) => ({ chrom, start, end }));
  return padIntervals(intervals, padding, () => genome.contig(chrom)?.length);
}

/** Makes the folder, with the BED files that `callerTask` names. */
export async function writeRegions(shard: Shard, genome: Genome, folder: string): Promise<void> {
  const { chrom } = shard[0]!;
  const regions = regionsOf(shard);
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
async function callLoaded(
  task: ShardTask,
  { sample: alignments, normal: normalAlignments }: OfSamples<SortedReads>,
  genome: Genome,
  options: RunOptions,
): Promise<ShardResult> {
  const { shard, folder, isSomatic, minDepth, primers } = task;
  const { chrom } = shard[0]!;
  const onRegions = callerTask(task, folder);
  const { model } = onRegions;
  const reads = primaryOf(alignments);
  const samples = { sample: reads, normal: normalAlignments && primaryOf(normalAlignments) };
  const primerIndex = primers && new IntervalIndex(primers);
  const covered = new IntervalIndex(padded(chrom, regionsOf(shard), LOADED_BASES, genome));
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

/** The task for a part of its shard. */
function pieceOf(task: ShardTask, shard: Shard): ShardTask {
  const from = regionsOf(shard)[0]!.start;
  const to = regionsOf(shard).at(-1)!.end;
  const hotspots = task.hotspots
    .map((part) => ({ ...part, start: Math.max(from, part.start), end: Math.min(to, part.end) }))
    .filter(({ start, end }) => start < end);
  return { ...task, shard, hotspots };
}

/** Calls a shard without ever holding many more reads than were planned, however unevenly they lie. */
export async function callShard(task: ShardTask, genome: Genome, outer: RunOptions): Promise<ShardResult> {
  const options = { ...outer, cwd: task.folder };
  const bams = task.normal ? [task.bam, task.normal.bam] : [task.bam];
  await writeRegions(task.shard, genome, task.folder);
  const loaded: (SortedReads | ReadDensity)[] = [];
  for (const bam of bams)
    loaded.push(await loadReads(bam, FILES.context, OVERFLOW * task.readsPerShard, options));
  if (loaded.every((reads) => reads instanceof SortedReads))
    return callLoaded(task, { sample: loaded[0]!, normal: loaded[1] }, genome, options);

  const densities = loaded
    .splice(0)
    .map((each) => (each instanceof ReadDensity ? each : ReadDensity.of(each.all)));
  const around = ({ start, end }: Span) => ({ start: start - LOADED_BASES, end: end + LOADED_BASES });
  const readsFor = (span: Span) => densities.reduce((sum, density) => sum + density.readsIn(around(span)), 0);
  const results: ShardResult[] = [];
  for (const shard of cutDeepShard(task.shard, readsFor, task.readsPerShard)) {
    await writeRegions(shard, genome, task.folder);
    const held: SortedReads[] = [];
    for (const [at, bam] of bams.entries()) {
      const isKept = densities[at]!.thinning(regionsOf(shard).map(around), MAX_READS_AT_ONE_PLACE);
      held.push(await loadThinnedReads(bam, FILES.context, isKept, options));
    }
    results.push(
      await callLoaded(pieceOf(task, shard), { sample: held[0]!, normal: held[1] }, genome, options),
    );
  }
  return {
    drafts: results.flatMap(({ drafts }) => drafts),
    sightings: results.flatMap(({ sightings }) => sightings),
    sensitivities: results.flatMap(({ sensitivities }) => sensitivities),
  };
}
