// What a tumour's annotation adds to its calls: their background, its purity, and its biomarkers.
import { readFile } from 'node:fs/promises';
import type { BiomarkerSettings, Purity } from '../../core/analysis/biomarkers.js';
import type { CopyNumberSummary } from '../../core/analysis/copy-number.js';
import type { Sex } from '../../core/analysis/kinds.js';
import type { Qc } from '../../core/analysis/qc.js';
import type { Reference } from '../../core/analysis/reference.js';
import { BURDEN } from '../../core/findings/burden.js';
import { INSTABILITY } from '../../core/findings/instability.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { canonicalContig, variantKey, type AnnotatedCall, type Call } from '../../core/variants/variant.js';
import { Annotator } from '../../genomics/annotation/annotator.js';
import { deepRegions } from '../../genomics/background/profile.js';
import { measureBurden, type BurdenInput } from '../../genomics/biomarkers/burden.js';
import { measureInstability } from '../../genomics/biomarkers/instability.js';
import { originOf } from '../../genomics/biomarkers/origin.js';
import { estimatePurity } from '../../genomics/biomarkers/purity.js';
import { assessTumourCopies } from '../../genomics/copy-number/tumour-genes.js';
import { readCalls } from '../../genomics/formats/vcf/calls.js';
import { codingExons, mainTranscript } from '../../genomics/genes/transcript.js';
import { intersectIntervals, IntervalIndex } from '../../genomics/intervals.js';
import { isPassing, isSnv } from '../../genomics/quality/call-stats.js';
import { isAutosome } from '../../genomics/quality/fingerprint.js';
import { COUNT_FILES, readBins, readCounts } from '../copy-number/files.js';
import { mergeCalls } from '../copy-number/merge.js';
import { writeCoverageTable } from '../coverage/tables.js';
import { RESULT_FILES } from '../job.js';
import { BackgroundJudge, TUMOUR_FILTERS } from './background.js';
import { geneCall } from './gene-calls.js';
import { PROFILE_FILES, readProfile, type NormalProfile, type ReadProfile } from './profile.js';
import { distinctPeople, learnFrom, type FindFile, type OfferedSample } from './references.js';

/** Under this depth of the normal, a call's origin often stays unknown, and so it would not be counted. */
const LEAST_NORMAL_DEPTH = 15;
/** Under this depth a fraction is too rough to place a clone. */
const LEAST_PURITY_DEPTH = 30;

/** What is said of a tumour, and may be changed without a new analysis. */
export interface TumourBasis {
  sex: Sex;
  /** In percent. */
  statedPurity: number | null;
  settings: BiomarkerSettings;
}

export interface TumourJob extends TumourBasis {
  /** Of the tumour's own analysis. */
  find: FindFile;
  offered: OfferedSample[];
  reference: Reference;
  transcripts: string[];
  /** Where to write the table of its targets, and its calls with those of whole genes among them. */
  out: { folder: string; calls: string };
}

export interface TumourAssessment {
  /** To be given each call once it is annotated. */
  judge: BackgroundJudge;
  /** The findings that have no place, by kind. */
  measured: Record<string, object[]>;
  summary: CopyNumberSummary;
}

async function profiledCalls(path: string, { regions }: ReadProfile): Promise<Call[]> {
  const index = new IntervalIndex(regions);
  const isProfiled = (call: Call) =>
    isSequenceAllele(call) && index.overlaps(canonicalContig(call.chrom), call.pos - 1, call.pos + 1);
  const calls: Call[] = [];
  for await (const batch of readCalls({ path, name: RESULT_FILES.calls }))
    calls.push(...batch.filter(isProfiled));
  return calls;
}

function territoryOf(
  { genes }: Annotator,
  own: ReadProfile,
  normal: NormalProfile | null,
  { settings, transcripts }: TumourJob,
): BurdenInput['territory'] {
  if (genes.contigs.size === 0) return null;
  const touched = new Set(own.regions.flatMap(({ chrom, start, end }) => genes.genesAt(chrom, start, end)));
  const exons = [...touched].flatMap((gene) =>
    codingExons(mainTranscript(gene, transcripts)).map((span) => ({ ...span, chrom: gene.chrom })),
  );
  const coding = intersectIntervals(own.regions, exons).filter(({ chrom }) => chrom !== 'MT');
  const deep = intersectIntervals(coding, deepRegions(own, settings.tmb_min_depth));
  return { coding, deep: normal ? intersectIntervals(deep, deepRegions(normal, LEAST_NORMAL_DEPTH)) : deep };
}

/** The calls that still pass beside their background. */
async function soundCalls(
  calls: Call[],
  annotator: Annotator,
  judge: BackgroundJudge,
): Promise<AnnotatedCall[]> {
  const passing = calls.filter(isPassing);
  const annotated = (await annotator.annotate(passing)).map(({ row }, at) =>
    Object.assign(row, passing[at]!),
  );
  for (const call of annotated) judge.apply(call);
  return annotated.filter(isPassing);
}

function purityOf(calls: AnnotatedCall[], hasNormal: boolean, stated: number | null) {
  const isTelling = (call: AnnotatedCall) =>
    isSnv(call) &&
    isAutosome(call.chrom) &&
    (call.read_depth ?? 0) >= LEAST_PURITY_DEPTH &&
    originOf(call) === 'somatic';
  const estimated = estimatePurity(calls.filter(isTelling).flatMap(({ ab }) => ab ?? []));
  const percent = stated ?? estimated;
  const source = stated !== null ? 'stated' : hasNormal ? 'pair' : 'tumour';
  const purity: Purity | null = percent === null ? null : { percent, source };
  return { purity, estimated };
}

export async function assessTumour(job: TumourJob, home: string): Promise<TumourAssessment> {
  const { find, sex, settings, reference, transcripts, out } = job;
  const pathOf = async (name: string) => {
    const path = await find(name);
    if (!path) throw new Error(`The analysis has no ${name}`);
    return path;
  };
  const own = await readProfile<ReadProfile>(await pathOf(PROFILE_FILES.own));
  const normalPath = await find(PROFILE_FILES.normal);
  const normal = normalPath ? await readProfile<NormalProfile>(normalPath) : null;
  const { hotspots } = JSON.parse(await readFile(await pathOf(RESULT_FILES.qc), 'utf8')) as Qc;
  const callsPath = await pathOf(RESULT_FILES.calls);
  const calls = await profiledCalls(callsPath, own);

  const others = await distinctPeople({ find, sex, isNormal: false }, job.offered);
  const learnt = await learnFrom(others, calls);
  const backgrounds = new Map(calls.map((call, at) => [variantKey(call), learnt.backgrounds[at] ?? null]));
  const judge = new BackgroundJudge(backgrounds, hotspots ?? [], settings.background_filter);

  const annotator = await Annotator.open(reference, { home, transcripts });
  try {
    const sound = await soundCalls(calls, annotator, judge);
    const { purity, estimated } = purityOf(sound, normal !== null, job.statedPurity);
    const tests = settings.biomarkers;
    const measured: TumourAssessment['measured'] = {};
    if (tests.includes('tmb'))
      measured[BURDEN.name] = [
        measureBurden({
          calls: sound.filter((call) => !judge.isDriver(call)),
          territory: territoryOf(annotator, own, normal, job),
          hasNormal: normal !== null,
          hasPopulation: reference.sources.some(({ kind }) => kind.startsWith('gnomad')),
          purity,
          settings,
        }),
      ];
    if (tests.includes('msi'))
      measured[INSTABILITY.name] = [
        measureInstability({
          own: own.repeats,
          normal: normal?.repeats ?? null,
          otherNormals: learnt.repeats,
          purity,
          settings,
        }),
      ];

    const { bins } = await readBins(await pathOf(COUNT_FILES.bins));
    const counted = { counts: await readCounts(await pathOf(COUNT_FILES.counts)), sex };
    const matched = normal ? [{ counts: normal.counts, sex, isNormal: true, isMatched: true }] : [];
    const { events, rows, summary, ...genes } = assessTumourCopies(bins, counted, [...matched, ...others], {
      purity,
      settings,
    });
    await writeCoverageTable(out.folder, 'copies', rows);
    const { genome } = annotator;
    const added = (tests.includes('gene_copies') ? events : [])
      .sort((a, b) => a.first - b.first)
      .map((event) => geneCall(event, { bins, genome, purity, settings }));
    await mergeCalls({ added, filters: TUMOUR_FILTERS }, genome, { calls: callsPath, output: out.calls });

    const background = { background_normals: learnt.normals, background_tumours: learnt.tumours };
    const tumour = { tests, purity, estimated_purity: estimated, ...background, ...genes };
    return { judge, measured, summary: { ...summary, tumour } };
  } finally {
    await annotator.close();
  }
}
