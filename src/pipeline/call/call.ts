import { join } from 'node:path';
import type { Sex } from '../../core/analysis/kinds.js';
import type { Call } from '../../core/variants/variant.js';
import type { DraftCall } from '../../genomics/calling/block.js';
import { FILTER_MEANINGS } from '../../genomics/calling/doubts.js';
import {
  applyPloidy,
  isSexChromosome,
  PLOIDY_FILTER,
  sexSpecificIndex,
} from '../../genomics/calling/ploidy.js';
import { callsHeader, formatCall } from '../../genomics/formats/vcf/write-calls.js';
import { groupByContig, padIntervals, type Interval } from '../../genomics/intervals.js';
import type { CallerName } from '../callers/registry.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from '../job.js';
import type { PlacedPanel } from '../panel.js';
import { runProgram } from '../programs/run.js';
import type { ShardTask } from './call-shard.js';
import { callShards } from './shard-pool.js';
import { planShards } from './shards.js';

/** Captured fragments reach well past their probes, into the splice regions. Past an amplicon lie only primers. */
const TARGET_PADDING = { zond: 50, ampl: 0 };

async function readsByContig(bam: string, context: JobContext): Promise<Map<string, number>> {
  const rows = (await runProgram(['samtools', 'idxstats', bam], context)).trimEnd().split('\n');
  return new Map(rows.map((row) => row.split('\t')).map(([chrom = '', , mapped]) => [chrom, Number(mapped)]));
}

export interface CallingPlan {
  callers: CallerName[];
  /** Given the calls on X and Y, made as if both were diploid. */
  chooseSex(calls: Call[]): Promise<Sex>;
}

/** Calls the padded targets of reads.bam and writes calls.vcf.gz with its index. Returns the regions called. */
export async function callVariants(
  job: AnalysisJob,
  { fasta, genome, targets, primers }: PlacedPanel,
  { callers, chooseSex }: CallingPlan,
  context: JobContext,
): Promise<Interval[]> {
  const bam = join(context.resultFolder, RESULT_FILES.reads);
  const regions = padIntervals(targets, TARGET_PADDING[job.method], (chrom) => genome.contig(chrom)?.length);
  const primersByContig = primers && groupByContig(primers);
  const tasks = planShards(regions, await readsByContig(bam, context)).map((shard, index): ShardTask => ({
    shard,
    fasta,
    bam,
    folder: join(context.scratchFolder, `shard-${index + 1}`),
    callers,
    isSomatic: job.type === 'somat',
    minDepth: job.panel.minDepth,
    primers: primersByContig && (primersByContig.get(shard[0]!.chrom) ?? []),
  }));
  context.log(`Calling with ${callers.join(', ')}; parts: ${tasks.length}.`);

  // The sex chromosomes go first and wait in memory, since their calls are evidence of the sex.
  const callAll = (some: ShardTask[]) => callShards(some, genome, job.threads, context);
  const sexTasks = tasks.filter(({ shard }) => isSexChromosome(shard[0]!.chrom));
  const held = new Map<ShardTask, DraftCall[]>();
  for await (const drafts of callAll(sexTasks)) held.set(sexTasks[held.size]!, drafts);
  const sex = held.size > 0 ? await chooseSex([...held.values()].flat().map(({ call }) => call)) : 'unknown';
  async function* inOrder(): AsyncIterable<DraftCall[]> {
    let next = 0;
    for await (const drafts of callAll(tasks.filter((task) => !held.has(task)))) {
      while (held.has(tasks[next]!)) yield held.get(tasks[next++]!)!;
      yield drafts;
      next++;
    }
    for (const task of tasks.slice(next)) yield held.get(task)!;
  }

  const sexSpecific = sexSpecificIndex(genome);
  const counts = { all: 0, passed: 0 };
  const format = ({ call, heterozygousQuality }: DraftCall) => {
    const final = applyPloidy(call, heterozygousQuality, sex, sexSpecific);
    counts.all++;
    if (final.filter === 'PASS') counts.passed++;
    return formatCall(final);
  };
  async function* vcf(): AsyncIterable<string> {
    const filters = { ...FILTER_MEANINGS, ...PLOIDY_FILTER };
    yield callsHeader({ sample: job.sample.name, contigs: genome.contigs, filters });
    for await (const drafts of inOrder()) yield drafts.map(format).join('');
  }
  const calls = join(context.resultFolder, RESULT_FILES.calls);
  await runProgram(['bcftools', 'view', '--no-version', '-Oz', '-o', calls, '-'], {
    ...context,
    input: vcf(),
  });
  await runProgram(['bcftools', 'index', '--tbi', calls], context);
  context.log(`Variants: ${counts.all}, of which ${counts.passed} pass.`);
  return regions;
}
