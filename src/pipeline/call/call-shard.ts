import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { canonicalContig } from '../../core/variants/variant.js';
import { Block, CONTEXT_BASES, type DraftCall } from '../../genomics/calling/block.js';
import { measureNoise } from '../../genomics/calling/noise.js';
import { markInserts } from '../../genomics/calling/primers.js';
import { decodeBam, type DecodedBam } from '../../genomics/calling/reads.js';
import type { Span } from '../../genomics/calling/sequence.js';
import { formatBed, type BedRegion } from '../../genomics/formats/bed.js';
import type { Genome } from '../../genomics/genome.js';
import { padIntervals } from '../../genomics/intervals.js';
import { readCallerOutput } from '../callers/read-output.js';
import { CALLERS, type CallerName } from '../callers/registry.js';
import { streamPipe, type RunOptions } from '../programs/run.js';
import type { Shard } from './shards.js';

/** One shard's work, as plain data. */
export interface ShardTask {
  shard: Shard;
  fasta: string;
  bam: string;
  /** Made for the task, and removed after it. */
  folder: string;
  callers: CallerName[];
  isSomatic: boolean;
  minDepth: number;
  /** Those of the shard's contig; null unless the reads are amplicons. */
  primers: BedRegion[] | null;
}

/** Unmapped, secondary, failed, duplicate and supplementary records. */
const UNUSED_READS = '0xF04';
/** A caller anchors an indel on the base before it. */
const SITE_PADDING = 2;

async function loadReads(bam: string, bed: string, options: RunOptions): Promise<DecodedBam> {
  const chunks: Buffer[] = [];
  const view = ['samtools', 'view', '-u', '--no-PG', '-F', UNUSED_READS, '-M', '-L', bed, bam] as const;
  for await (const chunk of streamPipe([view], options)) chunks.push(chunk);
  const stored = Buffer.concat(chunks.splice(0));
  return decodeBam(await promisify(gunzip)(stored, { chunkSize: stored.length + 1024 }));
}

/** Looks at a shard's reads, has the callers call them, and settles everything that either suggested. */
export async function callShard(task: ShardTask, genome: Genome, options: RunOptions): Promise<DraftCall[]> {
  const { shard, fasta, bam, folder, isSomatic, minDepth, primers } = task;
  const { chrom } = shard[0]!;
  const isMitochondrial = canonicalContig(chrom) === 'MT';
  const model = isSomatic || isMitochondrial ? 'mixture' : 'diploid';
  const writeBed = async (name: string, spans: Span[], padding: number) => {
    const intervals = spans.map(({ start, end }) => ({ chrom, start, end }));
    await writeFile(
      join(folder, name),
      formatBed(padIntervals(intervals, padding, () => genome.contig(chrom)?.length)),
    );
    return join(folder, name);
  };

  await mkdir(folder, { recursive: true });
  const regions = shard.flatMap((block) => block.regions);
  const { reads, encode } = await loadReads(
    bam,
    await writeBed('context.bed', regions, 2 * CONTEXT_BASES),
    options,
  );
  if (primers) markInserts(reads.all, chrom, primers);
  const settings = { model, minDepth, isTumour: isSomatic && !isMitochondrial } as const;
  const blocks = shard.map((plan) => new Block(plan, genome, reads, settings));

  const sites = blocks.flatMap((block) => block.windows());
  const atSites = new Set(sites.flatMap((site) => reads.touching(site)));
  const siteReads = encode(reads.all.filter((read) => atSites.has(read)));
  for (const name of task.callers) {
    const caller = CALLERS[name];
    if (caller.scope === 'sites' && sites.length === 0) continue;
    const bed = await writeBed(`${name}.bed`, caller.scope === 'sites' ? sites : regions, SITE_PADDING);
    const vcf = await caller.run(
      { fasta, bam, bed, folder, model, siteReads, isAmplicon: primers !== null },
      options,
    );
    for (const { call, evidence } of await readCallerOutput(name, vcf, model))
      if (call.chrom === chrom) for (const block of blocks) block.addClaim(call, evidence);
  }
  await rm(folder, { recursive: true });

  const noise = measureNoise(blocks.map(({ pileup }) => pileup));
  return blocks.flatMap((block) => block.calls(noise));
}
