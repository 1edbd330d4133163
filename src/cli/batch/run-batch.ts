import { constants } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { Sample } from '../../core/contract/samples.js';
import { errorCode, InputError } from '../../core/errors.js';
import { allPages } from '../../core/sdk/lookups.js';
import type { Connected } from '../connect.js';
import { withProgress, type Progress } from '../output/progress.js';
import {
  awaitAnalyses,
  awaitCopyNumber,
  cancellingOnInterrupt,
  setUpPrograms,
  startAnalyses,
  startAnalysis,
  type AnalysisOptions,
} from './analyses.js';
import { prepareDestination, type Destination, type DestinationOptions } from './destination.js';
import { joiningNotice, matchExisting } from './existing.js';
import { filesOf, sizeOfFiles, type LocalFile, type PlannedItem } from './inputs.js';
import { tryStep, type BatchItem } from './item.js';
import { awaitPair, findNormal, normalsOf, identityWarnings } from './pairs.js';
import { linkRelatives } from './pedigree.js';
import { registerSample } from './register.js';
import { requireWantedReads, writeResultFolder, type FolderOptions } from './result-folder.js';
import { linkFiles, uploadFiles, type SendFile } from './send-files.js';

export type RunOptions = DestinationOptions & AnalysisOptions & FolderOptions;

interface Batch {
  items: PlannedItem[];
  /** With the items that were sent before these, among which their normals may be. */
  whole?: PlannedItem[];
  destination: Destination;
  /** The server can read the files where they lie. */
  mayLink: boolean;
}

/** Enough to keep the three upload workers busy across the end of a sample. */
const SAMPLES_AT_ONCE = 2;

/** Checked before hours of analysis, not after. */
export async function requireWritable(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw errorCode(error) === 'EEXIST' ? new InputError('cli:batch.outIsFile', { path: folder }) : error;
  });
  await access(folder, constants.W_OK);
}

/** Only samples whose files the project lacks count: a second run must not be refused for room that the first has used. */
async function checkSpace(
  { api }: Connected,
  { items, mayLink }: Batch,
  existing: Map<string, Sample>,
  isAnalysed: boolean,
): Promise<void> {
  const fresh = items.filter(({ name }) => !existing.get(name)?.file_ids.length);
  await api.files.checkSpace({
    upload_bytes: mayLink ? 0 : await sizeOfFiles(fresh.flatMap(filesOf)),
    sample_sizes: isAnalysed ? await Promise.all(fresh.map((item) => sizeOfFiles(filesOf(item)))) : [],
  });
}

/** Sends each sample's files and creates it; with `analysis`, also starts it. */
export async function sendSamples(
  connected: Connected,
  progress: Progress,
  batch: Batch,
  analysis?: AnalysisOptions,
): Promise<void> {
  const { items, whole = items, destination, mayLink } = batch;
  if (items.length === 0) return;
  const { api, signal } = connected;
  const project_id = destination.project.id;
  const inProject = await allPages((page) => api.samples.list({ ...page, project_id }, { signal }));
  const existing = matchExisting(items, inProject);
  await checkSpace(connected, batch, existing, analysis !== undefined);
  // What is free starts as soon as its files are there. A price is agreed once, for the whole batch.
  const startsAtOnce = analysis && (await api.setups.settings()).is_free;
  const files = [...new Set(items.filter(({ failure }) => !failure).flatMap(filesOf))];
  const send = mayLink ? linkFiles(connected, progress) : await uploadFiles(connected, progress, files);
  // The samples of one VCF share its upload.
  const sent = new Map<LocalFile, ReturnType<SendFile>>();
  const sendOnce: SendFile = (file, purpose) =>
    sent.get(file) ?? sent.set(file, send(file, purpose)).get(file)!;
  const turns = pLimit(SAMPLES_AT_ONCE);
  const errors: unknown[] = [];
  // Every sample that has begun is seen through, so that after Ctrl-C no task starts unnoticed.
  async function sendSample(item: PlannedItem): Promise<void> {
    if (errors.length > 0) return;
    try {
      await tryStep(item, async () => {
        const normal_id = await findNormal(connected, item, {
          items: whole,
          destination,
          existing: inProject,
        });
        const known = existing.get(item.name);
        // The batch's --type is its tumours', and must not retype their normal.
        const isNormal = known && inProject.some((other) => other.normal_id === known.id);
        item.fields = { ...(isNormal && { type_vc: known.type_vc }), ...item.fields, normal_id };
        item.sample = await registerSample(connected, destination, item, sendOnce);
      });
      const notice = item.sample && joiningNotice(connected.t, item, existing.get(item.name));
      if (notice) progress.say(notice);
      if (startsAtOnce) await startAnalysis(connected, item, analysis);
    } catch (error) {
      errors.push(error);
    }
  }
  // A tumour names its normal by id.
  const normals = normalsOf(items);
  await turns.map(normals, sendSample);
  await turns.map(
    items.filter((item) => !normals.has(item)),
    sendSample,
  );
  if (errors.length > 0) throw errors[0];
  if (analysis && !startsAtOnce) await startAnalyses(connected, progress, items, analysis);
}

/** The main job: from reads to a result folder for each sample. What became of each is left on its item. */
export async function runBatch(
  connected: Connected,
  items: PlannedItem[],
  options: RunOptions,
): Promise<Destination> {
  const destination = await prepareDestination(connected, options, items);
  await requireWritable(options.out);
  if (connected.isHomeOwner) await setUpPrograms(connected);
  const writeFolder = async (item: BatchItem) => {
    if (!item.sample) return;
    item.folder = await writeResultFolder(connected, item.sample, { ...options, keepCurrent: !options.ped });
    requireWantedReads(item.sample, options);
  };
  const isWaiting = ({ sample, folder }: BatchItem) =>
    !folder && Boolean(options.ped ?? sample?.normal_id ?? sample?.result?.copy_number);
  await cancellingOnInterrupt(connected, items, () =>
    withProgress(connected, async (progress) => {
      // Controls go first, so that the other samples' reports can say whether their run was clean.
      // So do normals, which spares calling each tumour twice, unless a price is to be agreed for the whole.
      const normals = normalsOf(items);
      const areNormalsFirst = normals.size > 0 && (await connected.api.setups.settings()).is_free;
      const isFirst = (item: PlannedItem) =>
        destination.controls?.includes(item.name) || (areNormalsFirst && normals.has(item));
      for (const group of [items.filter(isFirst), items.filter((item) => !isFirst(item))]) {
        const batch = { items: group, whole: items, destination, mayLink: connected.isHomeOwner };
        await sendSamples(connected, progress, batch, options);
        await awaitAnalyses(connected, progress, group, (item) =>
          isWaiting(item) ? Promise.resolve() : writeFolder(item),
        );
      }
      // A family's folders wait for all its members, whose genotypes are columns of each other's tables.
      const warnings = options.ped ? await linkRelatives(connected, destination.project, options.ped) : [];
      for (const warning of warnings) progress.say(warning);
      for (const item of items)
        await tryStep(item, async () => {
          const reason = await awaitPair(connected, item, options);
          if (reason) throw new InputError('core:error.verbatim', { text: reason });
          for (const warning of await identityWarnings(connected, item)) progress.say(warning);
        });
      await awaitCopyNumber(connected, progress, items);
      for (const item of items.filter(isWaiting)) await tryStep(item, () => writeFolder(item));
    }),
  );
  return destination;
}
