import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { biomarkerSettingsSchema } from '../../../core/analysis/biomarkers.js';
import { liftSummarySchema, type LiftSummary } from '../../../core/analysis/lift.js';
import { qcSummarySchema, type Qc, type QcSummary } from '../../../core/analysis/qc.js';
import type { PanelSettings } from '../../../core/contract/panels.js';
import { sexForDepth } from '../../../genomics/copy-number/cohort.js';
import { analyse } from '../../../pipeline/analyse.js';
import { COUNT_FILES, countKey, readBins } from '../../../pipeline/copy-number/files.js';
import { type AnalysisJob, RESULT_FILES, type NormalReads } from '../../../pipeline/job.js';
import type { Provenance } from '../../../pipeline/provenance.js';
import type { Stored } from '../../laboratory/attachments/stored-input.js';
import { stageInputs, storeFolder } from '../../laboratory/files/stage.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { StoredNormal } from '../published/normal.js';
import { stageAsBam } from '../stored-reads/open.js';
import { packReads } from '../stored-reads/store.js';
import { annotateToStorage, type AnnotationOutput } from './annotation-step.js';
import { filesInFolder } from './tumour-step.js';

export interface AnalysisPayload {
  job: Stored<AnalysisJob>;
  /** These two are the server's own, kept for when it publishes the result. */
  sampleDigest: string;
  panelSettings: PanelSettings;
  panelId?: number | null;
  /** A tumour's, in percent. It is in no digest, since a result follows it. */
  purity?: number | null;
  /** A tumour's normal, if that was analysed by then. It is in no digest, since a result follows its normal. */
  normal?: StoredNormal;
}

export interface AnalysisOutput {
  prefix: string;
  files: string[];
  qc: QcSummary;
  countKey?: string;
  lift?: LiftSummary;
  /** A tumour's calls say which of them are somatic. */
  hasOrigins?: boolean;
  /** Of uploads that were read for the first time, by storage key. */
  checksums: Record<string, string>;
  annotation: AnnotationOutput;
}

/** Decoded once for the whole job, with its index beside it. */
export async function keptBam(
  workplace: Workplace,
  reads: Parameters<typeof stageAsBam>[1],
  threads: number,
): Promise<string> {
  const fill = (folder: string) =>
    stageAsBam(workplace, reads, { bam: join(folder, RESULT_FILES.reads), threads });
  return join(await workplace.copies.make(reads.prefix, fill, workplace.signal), RESULT_FILES.reads);
}

export async function stageNormal(
  workplace: Workplace,
  { normal, job }: AnalysisPayload,
): Promise<NormalReads | undefined> {
  if (!normal) return undefined;
  const bam = await keptBam(workplace, normal, job.threads);
  return { name: normal.name, bam, index: `${bam}.bai` };
}

export async function run(payload: AnalysisPayload, workplace: Workplace): Promise<AnalysisOutput> {
  workplace.onStage('prepare');
  const { staged, checksums } = await stageInputs<AnalysisJob>(workplace, payload.job);
  const job = { ...staged, normal: await stageNormal(workplace, payload) };
  const resultFolder = await workplace.folder('analysis');
  const { qc } = await analyse(job, {
    ...workplace,
    resultFolder,
    scratchFolder: await workplace.folder('work'),
  });
  return { ...(await annotateAndStore(workplace, payload, resultFolder, qc)), checksums };
}

export async function annotateAndStore(
  workplace: Workplace,
  { job, panelSettings, purity = null }: AnalysisPayload,
  resultFolder: string,
  qc: Qc,
): Promise<Omit<AnalysisOutput, 'checksums'>> {
  const binsPath = join(resultFolder, COUNT_FILES.bins);
  const key = existsSync(binsPath) ? countKey(job, await readBins(binsPath)) : undefined;
  const sex = sexForDepth(job.sample.sex, qc.inferred_sex);
  // An analysis from before tumours were profiled has no counts either.
  const isTumour = key !== undefined && job.type === 'somat';
  const basis = { sex, statedPurity: purity, settings: biomarkerSettingsSchema.parse(panelSettings) };
  const annotation = await annotateToStorage(workplace, {
    pathOf: async (name) => join(resultFolder, name),
    // The references come in a job of their own, once the sample's run has been analysed.
    depth: key && !isTumour ? { sex, references: [] } : undefined,
    tumour: isTumour ? { basis, references: [], find: filesInFolder(resultFolder) } : undefined,
    reference: job.reference,
    transcripts: job.panel.transcripts,
  });
  const { lift } = JSON.parse(
    await readFile(join(resultFolder, RESULT_FILES.provenance), 'utf8'),
  ) as Provenance;
  await packReads(workplace, job, resultFolder);
  return {
    ...(await storeFolder(workplace, 'analysis', resultFolder)),
    qc: qcSummarySchema.parse(qc),
    countKey: key,
    lift: lift && liftSummarySchema.parse(lift),
    hasOrigins: job.type === 'somat' && qc.vcf_stats.origins !== undefined,
    annotation,
  };
}
