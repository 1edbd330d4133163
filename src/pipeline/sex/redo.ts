// Turns a finished analysis, copied into the result folder, into that of the same reads with another declared sex or normal.
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Hotspot } from '../../core/analysis/hotspots.js';
import type { Qc } from '../../core/analysis/qc.js';
import type { Call } from '../../core/variants/variant.js';
import {
  applyPloidy,
  isSexChromosome,
  sexSpecificIndex,
  sexToCallBy,
} from '../../genomics/calling/ploidy.js';
import { readLines } from '../../genomics/decoding/lines.js';
import { formatCall } from '../../genomics/formats/vcf/write-calls.js';
import { openGenome, type Genome } from '../../genomics/genome.js';
import { inGenomeOrder } from '../../genomics/intervals.js';
import { isOnY } from '../../genomics/quality/coverage-plan.js';
import { callReads } from '../analyse-reads.js';
import { writeCalls } from '../call/call.js';
import { formatHotspots, HotspotTally } from '../call/hotspots.js';
import { chooseCallers } from '../callers/registry.js';
import { COVERAGE_FILES, readCoverageTable } from '../coverage/tables.js';
import { lacksY, writeGaps } from '../coverage/write.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from '../job.js';
import { withLiftedPanel } from '../lift/panel.js';
import { placePanel } from '../panel.js';
import { programVersions } from '../programs/versions.js';
import { type Provenance, recordCommands } from '../provenance.js';
import { measureQuality, writeQuality, type Judged } from '../qc/measure.js';
import { surveyCalls } from '../qc/survey-calls.js';
import { prepareFasta } from '../references/indexes.js';
import { withSteps } from '../steps/open.js';
import { readKept } from './kept.js';

async function readJson<Content>({ resultFolder }: JobContext, name: string): Promise<Content> {
  return JSON.parse(await readFile(join(resultFolder, name), 'utf8')) as Content;
}

async function reviseProvenance(
  context: JobContext,
  revise: (earlier: Provenance) => Partial<Provenance>,
): Promise<void> {
  const earlier = await readJson<Provenance>(context, RESULT_FILES.provenance);
  await writeFile(
    join(context.resultFolder, RESULT_FILES.provenance),
    `${JSON.stringify({ ...earlier, ...revise(earlier) }, null, 2)}\n`,
  );
}

/** The sex changes what a record says, never which records there are. */
async function replaceCalls(onXAndY: Call[], context: JobContext): Promise<void> {
  const path = join(context.resultFolder, `earlier-${RESULT_FILES.calls}`);
  await rename(join(context.resultFolder, RESULT_FILES.calls), path);
  let next = 0;
  async function* vcf(): AsyncIterable<string> {
    for await (const { lines } of readLines({ path, name: RESULT_FILES.calls }))
      yield lines
        .map((line) =>
          isSexChromosome(line.split('\t', 1)[0]!) ? formatCall(onXAndY[next++]!) : `${line}\n`,
        )
        .join('');
  }
  await writeCalls(vcf(), context);
  await rm(path);
}

async function redoHotspots(
  earlier: Hotspot[],
  onXAndY: Call[],
  { resultFolder }: JobContext,
): Promise<Hotspot[]> {
  const tally = new HotspotTally(earlier.map((hotspot) => ({ ...hotspot, start: hotspot.start - 1 })));
  for (const call of onXAndY) tally.addCall(call);
  const hotspots = earlier.map((hotspot, index) => {
    const { passed, filtered } = tally.hotspots[index]!;
    return isSexChromosome(hotspot.chrom) ? { ...hotspot, passed, filtered } : hotspot;
  });
  if (hotspots.length > 0)
    await writeFile(join(resultFolder, RESULT_FILES.hotspots), formatHotspots(hotspots));
  return hotspots;
}

async function redoCoverage(
  job: Judged,
  qc: Qc,
  genome: Genome,
  { resultFolder }: JobContext,
): Promise<Partial<Qc>> {
  if (!qc.coverage) return {};
  const { gapsOnY, requiredBases, depth } = await readKept(resultFolder, 'coverage');
  const hasY = !lacksY(job.sample.sex, qc.inferred_sex);
  const batches: CoverageRow<'gaps'>[][] = hasY ? [gapsOnY] : [];
  for await (const rows of readCoverageTable<'gaps'>(join(resultFolder, COVERAGE_FILES.gaps)))
    batches.push(rows.filter((gap) => !isOnY(gap)));
  const gaps = inGenomeOrder(batches.flat(), genome);
  const coverage = {
    ...qc.coverage,
    ...(await writeGaps(resultFolder, [gaps], qc.coverage.pathogenic_in_gaps !== null)),
    required_bases: hasY ? requiredBases.withY : requiredBases.withoutY,
  };
  return { ...(hasY ? depth?.withY : depth?.withoutY), coverage };
}

/** From what the analysis kept of X and Y. It reads no reads. */
export async function redoFromKept(job: Judged, fasta: string, context: JobContext): Promise<Qc> {
  const { resultFolder } = context;
  const qc = await readJson<Qc>(context, RESULT_FILES.qc);
  const { drafts, inferred } = await readKept(resultFolder, 'calls');
  const genome = await openGenome(fasta, context);
  try {
    context.onStage('call');
    const sex = sexToCallBy(job.sample.sex, inferred);
    context.log(`Sex: declared ${job.sample.sex}, inferred ${inferred}; X and Y are called as for ${sex}.`);
    const sexSpecific = sexSpecificIndex(genome);
    const calls = drafts.map(({ call, heterozygousQuality }) =>
      applyPloidy(call, heterozygousQuality, sex, sexSpecific),
    );
    await replaceCalls(calls, context);

    context.onStage('qc');
    await reviseProvenance(context, () => ({ sample: job.sample }));
    const measurements = {
      ...qc,
      sex: { ...qc.sex, declared: job.sample.sex },
      vcf_stats: (await surveyCalls(join(resultFolder, RESULT_FILES.calls), [])).stats,
      ...(await redoCoverage(job, qc, genome, context)),
      hotspots: qc.hotspots && (await redoHotspots(qc.hotspots, calls, context)),
    };
    return await writeQuality(job, measurements, context);
  } finally {
    genome.close();
  }
}

/** For another normal, or an analysis that kept nothing of X and Y: its aligned reads, in the result folder, are called again. */
export async function redoFromReads(given: AnalysisJob, outer: JobContext): Promise<Qc> {
  const job = withLiftedPanel(given, outer.resultFolder);
  const { context, ran } = recordCommands(await withSteps(job, await programVersions(outer.signal), outer));
  const earlier = await readJson<Qc>(context, RESULT_FILES.qc);
  const fasta = await prepareFasta(job.reference, context);
  const genome = await openGenome(fasta, context);
  const calling = await placePanel(job, genome, context)
    .then((regions) => callReads(job, { ...regions, fasta, genome }, chooseCallers(job), context))
    .finally(() => genome.close());
  context.onStage('qc');
  const { programs, commands } = await ran();
  await reviseProvenance(context, (provenance) => ({
    sample: job.sample,
    normal: job.normal?.name,
    settings: { ...provenance.settings, breakpoints: true },
    programs: { ...provenance.programs, ...programs },
    commands: [...provenance.commands, ...commands],
  }));
  return measureQuality(job, context, {
    ...calling,
    fasta,
    inputReads: earlier.total_reads,
    duplicatesMarked: earlier.percent_duplication !== null,
    sequenced: earlier.reads,
  });
}
