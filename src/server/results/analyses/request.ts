import type { Profile, Sex } from '../../../core/analysis/kinds.js';
import { hasUmis, wantsConsensus } from '../../../core/analysis/preprocessing.js';
import { qcThresholdsSchema } from '../../../core/analysis/qc.js';
import type { Reference } from '../../../core/analysis/reference.js';
import { panelSettingsSchema, type PanelSettings } from '../../../core/contract/panels.js';
import type { ReadSetIds } from '../../../core/contract/samples.js';
import { InputError } from '../../../core/errors.js';
import { filesOfReadSets } from '../../../core/fastq/group.js';
import { fileStamp } from '../../../core/node/checksum.js';
import { VERSION } from '../../../core/node/package.js';
import { alignmentMegabytes } from '../../../pipeline/align/memory.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import { requireProject, type ProjectRow, type Scope } from '../../laboratory/access/projects.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { attachmentAsInput } from '../../laboratory/attachments/content.js';
import type { Processing } from '../../laboratory/billing/pricing.js';
import { fileAsInput } from '../../laboratory/files/content.js';
import { attachmentsOf, findPanel } from '../../laboratory/panels/queries.js';
import { settingsOf } from '../../laboratory/panels/settings.js';
import { genomeMismatch } from '../../laboratory/projects/reference.js';
import { importedFileIds, importedInput, importedOf } from '../../laboratory/samples/imported.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { loadReadSets, requireFiles } from '../../laboratory/samples/read-sets.js';
import { fromJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { threadsFor } from '../../platform/jobs/executor.js';
import type { Resources } from '../../platform/jobs/queue.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { sampleDigest } from '../published/sample-digest.js';
import { withWaiting } from '../published/waiting.js';
import type { AnalysisPayload } from './analysis-task.js';
import { checkUmis } from './check-umis.js';

type Job = AnalysisPayload['job'];

/** The sample's reference with the sources that it has now. */
export async function currentReference(
  { config }: Pick<Services, 'config'>,
  project: ProjectRow,
  sample: Pick<SampleRow, 'reference'>,
): Promise<Reference> {
  const reference = await resolveReference(config.home, fromJson(sample.reference ?? project.reference));
  const mismatch = genomeMismatch(project, reference);
  if (mismatch) throw new InputError('server:reference.otherAssembly', mismatch);
  return reference;
}

function jobSettings(settings: PanelSettings) {
  const { preprocessing } = settings;
  return {
    genes: settings.gene_list,
    transcripts: settings.transcripts,
    callers: settings.callers,
    indexFiles: settings.files_count,
    minDepth: settings.min_depth,
    // Stated, so that a result from the same panel without a consensus does not answer the request.
    preprocessing: hasUmis(preprocessing)
      ? { ...preprocessing, consensus: wantsConsensus(preprocessing) }
      : preprocessing,
    qcThresholds: qcThresholdsSchema.parse(settings),
  };
}

/** Calls that are imported from a VCF need no panel. */
export async function panelOf(
  context: Pick<Context, 'caller' | 'db'>,
  project: ProjectRow,
  sample: Pick<SampleRow, 'panel_id' | 'type_vc' | 'type_hs'>,
  isVcf: boolean,
): Promise<{ settings: PanelSettings; jobPanel: Job['panel']; discount: number }> {
  const panelId = sample.panel_id ?? project.panel_id;
  if (panelId === null && isVcf) {
    const settings = panelSettingsSchema.parse({});
    return {
      settings,
      discount: 0,
      jobPanel: { name: '', targets: null, primers: null, hotspots: null, ...jobSettings(settings) },
    };
  }
  if (panelId === null) throw new InputError('server:panel.none', { project: project.name });
  const panel = await findPanel(context, panelId);
  if (!panel) throw new InputError('server:panel.unavailable', { project: project.name });
  const settings = settingsOf(panel);
  if (!settings.mutation_types.includes(sample.type_vc)) {
    throw new InputError('server:panel.otherType', {
      panel: panel.name,
      type: { key: `core:type.${sample.type_vc}` },
    });
  }
  if (sample.type_hs === 'ampl' && panel.primers_id === null)
    throw new InputError('server:panel.primersRequired');

  const attachments = await attachmentsOf(context, [panel]);
  const inputOf = (id: number | null) => {
    const attachment = attachments.get(id);
    return attachment ? attachmentAsInput(attachment) : null;
  };
  const jobPanel: Job['panel'] = {
    name: panel.name,
    targets: inputOf(panel.bed_id),
    primers: inputOf(panel.primers_id),
    hotspots: inputOf(panel.hotspots_id),
    ...jobSettings(settings),
  };
  return { settings, jobPanel, discount: panel.discount };
}

async function inputOf(
  context: Scope,
  sample: SampleRow,
): Promise<{ input: Job['input']; readSets: ReadSetIds[]; fileIds: number[] }> {
  const imported = await importedInput(context, sample);
  if (imported) return { input: imported, readSets: [], fileIds: importedFileIds(importedOf(sample)) };
  const readSets = (await loadReadSets(context.db, [sample.id])).get(sample.id) ?? [];
  if (readSets.length === 0) throw new InputError('server:sample.noFiles', { name: sample.name });
  const files = await requireFiles(context, 'file_ids', filesOfReadSets(readSets));
  const track = (id: number | null) => files.filter((file) => file.id === id).map(fileAsInput)[0];
  const sets = readSets.flatMap((set) => {
    const R1 = track(set.R1);
    return R1 ? { lane: set.lane, R1, R2: track(set.R2), I1: track(set.I1), I2: track(set.I2) } : [];
  });
  return {
    input: { kind: 'fastq', readSets: sets },
    readSets,
    fileIds: filesOfReadSets(readSets),
  };
}

/** The files count by their ids, in the sample's digest: an upload's checksum is unknown before its first analysis. */
async function digestsOf(sample: SampleRow, readSets: ReadSetIds[], job: Job): Promise<Record<Sex, string>> {
  const sourceStamps = await Promise.all(
    job.reference.sources.map(({ path }) => fileStamp(path).catch(() => null)),
  );
  const digestFor = (sex: Sex) =>
    digestOf([
      VERSION,
      sampleDigest({ ...sample, gender: sex }, readSets),
      { ...job, sample: { ...job.sample, sex }, input: null, threads: null },
      sourceStamps,
    ]);
  return { male: digestFor('male'), female: digestFor('female'), unknown: digestFor('unknown') };
}

/** The other names under which the sample was analysed. A name stands in a digest, but changes no result. */
async function formerNames({ db }: Pick<Services, 'db'>, sample: SampleRow): Promise<string[]> {
  const jobs = await db
    .selectFrom('jobs')
    .select('payload')
    .where('sample_id', '=', sample.id)
    .where('kind', '=', 'analysis')
    .execute();
  const names = jobs.map(({ payload }) => (fromJson(payload) as AnalysisPayload).job.sample.name);
  return [...new Set(names)].filter((name) => name !== sample.name);
}

export interface AnalysisRequest {
  payload: AnalysisPayload;
  digest: string;
  /** With each sex and each former name. An analysis for another sex answers it too, since a result follows the sex. */
  digests: string[];
  fileIds: number[];
  processing: Processing;
  resources: Resources;
}

/** An aligner's index of a human genome is so large that several at once would have each other killed. */
async function usualMemoryMb(config: Services['config'], job: Job): Promise<number | undefined> {
  if (job.input.kind !== 'fastq') return undefined;
  const needed = await alignmentMegabytes(job);
  return config.VARYA_EXECUTOR === 'slurm' && needed <= config.VARYA_SLURM_MEMORY_MB ? undefined : needed;
}

/** Everything that an analysis of the sample would use now, and a digest that is equal when the result would be. */
export async function analysisRequest(
  context: Scope & Pick<Services, 'config' | 'storage'>,
  sample: SampleRow,
  options: { profile?: Profile; threads?: number },
): Promise<AnalysisRequest> {
  const project = await requireProject(context, sample.project_id);
  const { input, readSets, fileIds } = await inputOf(context, sample);
  const { settings, jobPanel, discount } = await panelOf(context, project, sample, input.kind === 'vcf');
  const latest = await withWaiting(context.db, sample);
  const reference = await currentReference(context, project, latest);
  const asked = Object.fromEntries(settings.extra_vm_metadata_keys.map(({ key, value }) => [key, value])) as {
    [Pair in (typeof settings.extra_vm_metadata_keys)[number] as Pair['key']]?: Pair['value'];
  };
  const files = await context.db.selectFrom('files').select('size').where('id', 'in', fileIds).execute();
  const job: Job = {
    sample: { name: sample.name, sex: sample.gender, isNoTemplateControl: sample.is_control === 1 },
    input,
    type: sample.type_vc,
    method: sample.type_hs,
    profile: options.profile ?? settings.image_id,
    panel: jobPanel,
    reference,
    threads: threadsFor(context.config, options.threads ?? asked.threads),
  };
  await checkUmis(context, job);
  const digests = await digestsOf(sample, readSets, job);
  // A closed sample's signed analysis goes on answering, though another reference waits for it.
  const signed =
    latest.reference === sample.reference
      ? undefined
      : await currentReference(context, project, sample).catch(() => undefined);
  const answering: string[] = [];
  for (const name of [sample.name, ...(await formerNames(context, sample))]) {
    for (const each of signed ? [reference, signed] : [reference]) {
      const alike = { ...job, sample: { ...job.sample, name }, reference: each };
      answering.push(...Object.values(await digestsOf(sample, readSets, alike)));
    }
  }
  return {
    fileIds,
    processing: { bytes: files.reduce((sum, { size }) => sum + size, 0), panelDiscount: discount },
    resources: {
      memoryMb: asked.memory_mb ?? (await usualMemoryMb(context.config, job)),
      timeMinutes: asked.time_minutes,
      partition: asked.partition,
    },
    payload: {
      job,
      sampleDigest: sampleDigest(sample, readSets),
      panelSettings: settings,
      purity: patientOf(sample).tumour_purity,
      panelId: sample.panel_id ?? project.panel_id,
    },
    digest: digests[sample.gender],
    digests: answering,
  };
}
