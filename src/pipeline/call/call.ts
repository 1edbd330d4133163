import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Hotspot } from '../../core/analysis/hotspots.js';
import type { Sex } from '../../core/analysis/kinds.js';
import { ORIGIN_FILTERS } from '../../core/variants/origin.js';
import type { Call } from '../../core/variants/variant.js';
import { BREAKPOINT_FILTERS } from '../../genomics/breakpoints/event-filters.js';
import { OWN_CALLER, type DraftCall } from '../../genomics/calling/block.js';
import { FILTER_MEANINGS } from '../../genomics/calling/call-filters.js';
import { asIfAlone } from '../../genomics/calling/origin.js';
import {
  applyPloidy,
  isSexChromosome,
  PLOIDY_FILTER,
  sexSpecificIndex,
  sexToCallBy,
} from '../../genomics/calling/ploidy.js';
import { formatBed } from '../../genomics/formats/bed.js';
import { callsHeader, formatCall } from '../../genomics/formats/vcf/write-calls.js';
import type { Genome } from '../../genomics/genome.js';
import {
  countBases,
  groupByContig,
  IntervalIndex,
  padIntervals,
  type Interval,
} from '../../genomics/intervals.js';
import { hasConsensusReads } from '../align/consensus.js';
import { CALLERS, type CallerName } from '../callers/registry.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from '../job.js';
import type { PlacedPanel } from '../panel.js';
import { runProgram } from '../programs/run.js';
import { keep } from '../sex/kept.js';
import { jobsFor } from '../steps/scatter.js';
import { once } from '../steps/steps.js';
import { actionableSpans, writeLimits } from './actionable-limits.js';
import type { ShardTask } from './call-shard.js';
import { formatHotspots, HotspotTally } from './hotspots.js';
import { shardResults } from './kept-shards.js';
import { linkNormal } from './normal-reads.js';
import { SampleDrafts } from './sample-drafts.js';
import { planShards } from './shards.js';
import { callWholeSample } from './whole-sample.js';

export interface CallingPlan {
  callers: CallerName[];
  /** Given the calls on X and Y, made as if both were diploid. */
  sexShownBy(calls: Call[]): Promise<Sex>;
}

export interface CallingFacts {
  /** Where variants were looked for. */
  called: Interval[];
  /** Null unless the analysis is somatic. */
  hotspots: Hotspot[] | null;
}

/** Captured fragments reach well past their probes, into the splice regions. Past an amplicon lie only primers. */
export const TARGET_PADDING = { zond: 50, ampl: 0 };
/** About 25 MB of reads, and enough to measure a library's noise. A caller that takes seconds to start gets more. */
const READS_PER_SHARD = { sites: 60_000, regions: 1_000_000 };

/** About how many reads lie in the regions of each contig. */
async function countReads(bam: string, regions: Interval[], genome: Genome, context: JobContext) {
  const rows = (await runProgram(['samtools', 'idxstats', bam], context)).trimEnd().split('\n');
  const counts = rows
    .map((row) => row.split('\t'))
    .map(([chrom = '', , mapped]) => [chrom, Number(mapped)] as const);
  const total = counts.reduce((sum, [, reads]) => sum + reads, 0);
  const genomeBases = genome.contigs.reduce((sum, { length }) => sum + length, 0);
  if (total < READS_PER_SHARD.sites || 2 * countBases(regions) > genomeBases) return new Map(counts);
  // Most reads may lie elsewhere, as when a few genes are called in a whole genome.
  const bed = join(context.scratchFolder, 'called.bed');
  await writeFile(bed, formatBed(regions));
  const inside = Number(await runProgram(['samtools', 'view', '-c', '-M', '-L', bed, bam], context));
  return new Map(counts.map(([chrom, reads]) => [chrom, Math.ceil((reads * inside) / total)]));
}

/** The regions in the genome's order, which a VCF must keep. */
function regionsToCall(job: AnalysisJob, { genome, targets, hotspots }: PlacedPanel): Interval[] {
  const wanted = groupByContig([...targets, ...hotspots]);
  const ordered = genome.contigs.flatMap(({ name }) => wanted.get(name) ?? []);
  return padIntervals(ordered, TARGET_PADDING[job.method], (chrom) => genome.contig(chrom)?.length);
}

/** Writes calls.vcf.gz and its index. */
export async function writeCalls(vcf: AsyncIterable<string>, context: JobContext): Promise<void> {
  const output = join(context.resultFolder, RESULT_FILES.calls);
  await runProgram(['bcftools', 'view', '--no-version', '-Oz', '-o', output, '-'], {
    ...context,
    input: vcf,
  });
  await runProgram(['bcftools', 'index', '--tbi', '--force', output], context);
}

/** Calls the padded targets of reads.bam, and writes calls.vcf.gz with its index. */
export async function callVariants(
  job: AnalysisJob,
  panel: PlacedPanel,
  { callers, sexShownBy }: CallingPlan,
  context: JobContext,
): Promise<CallingFacts> {
  const { fasta, genome } = panel;
  const bam = join(context.resultFolder, RESULT_FILES.reads);
  const called = regionsToCall(job, panel);
  const primers = panel.primers && groupByContig(panel.primers);
  const tally = new HotspotTally([
    ...panel.hotspots,
    ...(await actionableSpans(job, genome, called, context)),
  ]);
  const readsPerShard = Math.max(
    ...callers.map((name) => READS_PER_SHARD[CALLERS[name].scope]),
    READS_PER_SHARD.sites,
  );
  const normal = job.normal && (await linkNormal(job.normal, context));
  const { shards, allReads } = await once({ name: 'call.plan' }, context, async (context) => {
    const reads = await countReads(bam, called, genome, context);
    for (const [chrom, count] of normal ? await countReads(normal.bam, called, genome, context) : [])
      reads.set(chrom, (reads.get(chrom) ?? 0) + count);
    const shards = planShards(called, reads, readsPerShard);
    context.log(`Calling with ${[OWN_CALLER, ...callers].join(', ')}; shards: ${shards.length}.`);
    if (job.normal) context.log(`Each call is judged against the normal ${job.normal.name}.`);
    return { shards, allReads: [...reads.values()].reduce((sum, count) => sum + count, 0) };
  });
  const isConsensus = await hasConsensusReads(job, context);
  const tasks = shards.map((shard, index): ShardTask => ({
    shard,
    fasta,
    bam,
    normal,
    folder: join(context.scratchFolder, `shard-${index + 1}`),
    callers: callers.filter((name) => !CALLERS[name].filterTogether),
    claims: [],
    isSomatic: job.type === 'somat',
    isConsensus,
    minDepth: job.panel.minDepth,
    primers: primers && (primers.get(shard[0]!.chrom) ?? []),
    hotspots: tally.partsIn(shard),
    readsPerShard,
  }));
  const pool = { genome, cores: job.threads, jobs: jobsFor(allReads, context) };
  if (callers.some((name) => CALLERS[name].filterTogether)) {
    const step = { name: 'call.claims', title: 'the calls that are filtered together' };
    const claims = await once(step, context, async (context) => {
      for (const name of callers) await callWholeSample(name, tasks, pool, context);
      return tasks.map((task) => task.claims);
    });
    for (const [index, task] of tasks.entries()) task.claims = claims[index]!;
  }

  const sample = new SampleDrafts(context.scratchFolder, {
    genome,
    called: new IntervalIndex(called),
    isSomatic: job.type === 'somat',
    isAmplicon: primers !== null,
  });
  for await (const result of shardResults(tasks, pool, context)) {
    for (const sensitivity of result.sensitivities) tally.addSensitivity(sensitivity);
    await sample.add(result);
  }

  const sexDrafts: DraftCall[] = [];
  for await (const drafts of sample.inOrder(isSexChromosome))
    for (const draft of drafts) sexDrafts.push(draft);
  const hasSexTargets = tasks.some(({ shard }) => isSexChromosome(shard[0]!.chrom));
  const inferred = hasSexTargets ? await sexShownBy(asIfAlone(sexDrafts.map(({ call }) => call))) : 'unknown';
  const sex = sexToCallBy(job.sample.sex, inferred);
  if (hasSexTargets)
    context.log(`Sex: declared ${job.sample.sex}, inferred ${inferred}; X and Y are called as for ${sex}.`);
  await keep(context.resultFolder, 'calls', { drafts: sexDrafts, inferred });

  const sexSpecific = sexSpecificIndex(genome);
  const counts = { all: 0, passed: 0 };
  async function* vcf(): AsyncIterable<string> {
    const filters = {
      ...FILTER_MEANINGS,
      ...BREAKPOINT_FILTERS,
      ...PLOIDY_FILTER,
      ...(normal && ORIGIN_FILTERS),
    };
    yield callsHeader({ sample: job.sample.name, contigs: genome.contigs, filters });
    for await (const drafts of sample.inOrder()) {
      const calls = drafts.map(({ call, heterozygousQuality }) =>
        applyPloidy(call, heterozygousQuality, sex, sexSpecific),
      );
      for (const call of calls) tally.addCall(call);
      counts.all += calls.length;
      counts.passed += calls.filter(({ filter }) => filter === 'PASS').length;
      yield calls.map((call) => formatCall(call)).join('');
    }
  }
  await writeCalls(vcf(), context);
  const hotspots = tally.hotspots.slice(0, panel.hotspots.length);
  await writeLimits(tally.hotspots.slice(hotspots.length), context);
  if (hotspots.length > 0)
    await writeFile(join(context.resultFolder, RESULT_FILES.hotspots), formatHotspots(hotspots));
  context.log(`Variants: ${counts.all}, of which ${counts.passed} pass.`);
  return { called, hotspots: job.type === 'somat' ? hotspots : null };
}
