import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeCheck } from '../../core/analysis/describe-qc.js';
import { qcSchema, type Qc } from '../../core/analysis/qc.js';
import { translate } from '../../core/i18n/translate.js';
import { binsOf } from '../../genomics/copy-number/bins.js';
import { FragmentCounter } from '../../genomics/copy-number/counter.js';
import { placeOnGenome, readBed, type BedRegion } from '../../genomics/formats/bed.js';
import { loadGenes } from '../../genomics/genes/gene-model.js';
import { openGenome, type Genome } from '../../genomics/genome.js';
import { subtractIntervals, type Interval } from '../../genomics/intervals.js';
import { AlleleCounter } from '../../genomics/quality/allele-counts.js';
import { estimateContamination } from '../../genomics/quality/contamination.js';
import { planCoverage } from '../../genomics/quality/coverage-plan.js';
import { Coverage } from '../../genomics/quality/coverage.js';
import { ShortfallTally } from '../../genomics/quality/depth-tallies.js';
import {
  FINGERPRINT_DEPTH,
  fingerprintRegions,
  makeFingerprint,
} from '../../genomics/quality/fingerprint.js';
import { ReadStats } from '../../genomics/quality/read-stats.js';
import { depthBySex } from '../../genomics/quality/target-depth.js';
import { judgeQuality, type Measurements } from '../../genomics/quality/verdict.js';
import { writeCounts } from '../copy-number/files.js';
import { lacksY, writeCoverage } from '../coverage/write.js';
import { RESULT_FILES, type AnalysisJob, type JobContext } from '../job.js';
import { Profiler } from '../tumour/profiler.js';
import { familyStatsFor, profileAsSequenced } from './families.js';
import { formatMultiqc, formatQc, QC_FILES } from './files.js';
import { withFrequencies } from './frequencies.js';
import { scanReads } from './scan-reads.js';
import { inferSex } from './sex.js';
import { surveyCalls, type CallSurvey } from './survey-calls.js';

/** What the earlier stages know and the result files do not show. */
export interface AnalysisFacts {
  /** The reference, in whichever form is quickest to open. */
  fasta: string;
  /** The reads in the FASTQ files, before any was dropped; null for other input. */
  inputReads: number | null;
  duplicatesMarked: boolean;
  /** The reads as they were sequenced, where reads.bam has their consensus in their place. */
  sequenced?: Qc['reads'];
  /** Where variants were looked for. The default is the targets. */
  called?: readonly Interval[];
  hotspots?: Qc['hotspots'];
}

interface Subject {
  job: AnalysisJob;
  genome: Genome;
  targets: BedRegion[];
  /** The part of the targets from which contamination and the fingerprint are taken. */
  sampledRegions: Interval[];
  calls: CallSurvey;
}

type CallFigures = Pick<Measurements, 'inferred_sex' | 'sex' | 'vcf_stats'>;

interface ReadFindings {
  figures: Omit<Measurements, keyof CallFigures>;
  /** Where the lack of a call means the reference genotype; null if that is not known. */
  genotyped: Interval[] | null;
}

const WITHOUT_READS: ReadFindings['figures'] = {
  total_reads: null,
  pf_reads_aligned: null,
  percent_duplication: null,
  on_target_reads: null,
  enrichment_efficiency: null,
  contamination_value: null,
  mean_dp: null,
  median_dp: null,
  dp15: null,
  dp30: null,
  dp100: null,
  percent_at_min_depth: null,
  uniformity_cov: null,
  percent_round_uniformity_cov: null,
  no_covered_nucleotides: null,
  percent_no_covered_nucleotides: null,
  target_territory: null,
  contamination: { interval: null, sites: 0, reason: 'no_reads' },
  reads: null,
  coverage: null,
};

async function measureReads(
  { job, genome, targets, sampledRegions, calls }: Subject,
  { inferred_sex: inferredSex }: CallFigures,
  facts: AnalysisFacts,
  context: JobContext,
): Promise<ReadFindings> {
  const { minDepth } = job.panel;
  const plan = planCoverage(await loadGenes(job.reference, context), genome, targets, job.panel);
  const coverage = new Coverage({
    targets,
    called: facts.called ?? targets,
    transcripts: plan.transcripts,
    minDepth,
  });
  const depth = depthBySex(targets);
  const shallow = sampledRegions.map((region) => new ShortfallTally(region, FINGERPRINT_DEPTH));
  const stats = new ReadStats(targets);
  const alleles = new AlleleCounter(calls.cleanSnvs);
  const tallies = [...coverage.tallies, ...depth.tallies, ...shallow];
  const fragments = new FragmentCounter(binsOf(targets, job.method, genome, plan.transcripts));
  const profiler = Profiler.of(job, facts.called ?? targets, genome, plan.transcripts);
  const families = await familyStatsFor(job, targets, context);
  await scanReads(
    join(context.resultFolder, RESULT_FILES.reads),
    { stats, alleles, fragments, families, profiler, tallies },
    context.signal,
  );

  const bins = fragments.markedBins();
  await writeCounts(context.resultFolder, { method: job.method, bins }, fragments.counts);
  await profiler?.write(job, bins, context);
  const counts = stats.counts();
  const depths = depth.figures(minDepth);
  const sites = await withFrequencies(alleles.sites, job.reference, context.home);
  const { percent, ...contamination } = estimateContamination(sites, job.normal ? 'germ' : job.type);
  return {
    figures: {
      ...counts,
      total_reads: facts.inputReads ?? counts.total_reads,
      percent_duplication: facts.duplicatesMarked ? counts.percent_duplication : null,
      ...(lacksY(job.sample.sex, inferredSex) ? depths.withoutY : depths.withY),
      contamination_value: percent,
      contamination,
      reads: profileAsSequenced(stats.profile(), facts.sequenced),
      umi: families && { ...families.figures(), unique_depth: null },
      coverage: await writeCoverage(job, context, { coverage, plan, genome, inferredSex, depth: depths }),
    },
    genotyped: subtractIntervals(
      sampledRegions,
      shallow.flatMap((tally) => tally.shortfalls()),
    ),
  };
}

async function measure(job: AnalysisJob, genome: Genome, facts: AnalysisFacts, context: JobContext) {
  const { resultFolder } = context;
  const targets = job.panel.targets ? placeOnGenome(await readBed(job.panel.targets), genome).regions : [];
  const wholeGenome = genome.contigs.map(({ name, length }) => ({ chrom: name, start: 0, end: length }));
  const sampledRegions = fingerprintRegions(job.panel.targets ? targets : wholeGenome);
  const calls = await surveyCalls(join(resultFolder, RESULT_FILES.calls), sampledRegions);

  const bam = job.input.kind === 'vcf' ? null : join(resultFolder, RESULT_FILES.reads);
  const { sex, ...evidence } = await inferSex(
    { bam, calls: calls.onX, targets, genome, type: job.type },
    context,
  );
  const fromCalls = {
    inferred_sex: sex,
    sex: { declared: job.sample.sex, ...evidence },
    vcf_stats: calls.stats,
  };
  const { figures, genotyped } = bam
    ? await measureReads({ job, genome, targets, sampledRegions, calls }, fromCalls, facts, context)
    : { figures: WITHOUT_READS, genotyped: null };
  return {
    measurements: { ...figures, ...fromCalls },
    fingerprint: {
      ...makeFingerprint(job.reference.assembly, calls.sampled, genotyped),
      isTumour: job.type === 'somat',
    },
  };
}

/**
 * Measures the reads and calls in the result folder, and writes `qc.json`, its MultiQC form and the fingerprint
 * there; with reads, also the coverage tables.
 */
export async function measureQuality(
  job: AnalysisJob,
  context: JobContext,
  facts: AnalysisFacts,
): Promise<Qc> {
  const genome = await openGenome(facts.fasta, context);
  const { measurements, fingerprint } = await measure(job, genome, facts, context).finally(() =>
    genome.close(),
  );
  await writeFile(join(context.resultFolder, QC_FILES.fingerprint), JSON.stringify(fingerprint));
  return writeQuality(job, { ...measurements, hotspots: facts.hotspots }, context);
}

/** The part of a job that its measurements are judged by. */
export type Judged = Pick<AnalysisJob, 'sample'> & { panel: Pick<AnalysisJob['panel'], 'qcThresholds'> };

/** Judges the measurements, and writes `qc.json` and its MultiQC form. */
export async function writeQuality(
  job: Judged,
  measurements: Measurements,
  context: JobContext,
): Promise<Qc> {
  const expected = {
    thresholds: job.panel.qcThresholds,
    isNoTemplateControl: job.sample.isNoTemplateControl,
  };
  // Parsing puts the fields in the schema's order.
  const qc = qcSchema.parse({
    ...measurements,
    // Like every depth, it leaves out a woman's Y.
    umi: measurements.umi && { ...measurements.umi, unique_depth: measurements.mean_dp },
    ...judgeQuality(measurements, expected),
  });
  for (const check of qc.checks)
    if (check.verdict !== 'pass')
      context.log(`QC ${check.verdict}: ${translate('en', describeCheck(check, qc, 'en'))}`);

  const write = (name: string, text: string) => writeFile(join(context.resultFolder, name), text);
  await write(RESULT_FILES.qc, formatQc(qc));
  await write(QC_FILES.multiqc, formatMultiqc(job.sample.name, qc));
  return qc;
}
