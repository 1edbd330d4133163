import { constants } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import pLimit from 'p-limit';
import { errorCode, InputError } from '../../core/errors.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import type { Connected } from '../connect.js';
import { withProgress, type Progress } from '../output/progress.js';
import {
  awaitAnalyses,
  cancellingOnInterrupt,
  setUpPrograms,
  startAnalysis,
  type AnalysisOptions,
} from './analyses.js';
import { prepareDestination, type Destination, type DestinationOptions } from './destination.js';
import type { LocalFile, PlannedItem } from './inputs.js';
import { tryStep } from './item.js';
import { registerSample } from './register.js';
import { writeResultFolder, type FolderOptions } from './result-folder.js';
import { linkFiles, uploadFiles, type SendFile } from './send-files.js';

export type RunOptions = DestinationOptions & AnalysisOptions & FolderOptions;

/** Enough to keep the three upload workers busy across the end of a sample. */
const SAMPLES_AT_ONCE = 2;

/** Checked before hours of analysis, not after. */
export async function requireWritable(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw errorCode(error) === 'EEXIST' ? new InputError('cli:batch.outIsFile', { path: folder }) : error;
  });
  await access(folder, constants.W_OK);
}

/** Sends each sample's files and creates it. `then` runs for a sample as soon as that is done. */
export async function sendSamples(
  connected: Connected,
  progress: Progress,
  { items, destination, mayLink }: { items: PlannedItem[]; destination: Destination; mayLink: boolean },
  then?: (item: PlannedItem) => Promise<void>,
): Promise<void> {
  const files = [
    ...new Set(items.flatMap(({ readSets, imported }) => imported?.file ?? filesOfReadSets(readSets))),
  ];
  const send = mayLink ? linkFiles(connected, progress) : await uploadFiles(connected, progress, files);
  // The samples of one VCF share its upload.
  const sent = new Map<LocalFile, ReturnType<SendFile>>();
  const sendOnce: SendFile = (file, purpose) =>
    sent.get(file) ?? sent.set(file, send(file, purpose)).get(file)!;
  const turns = pLimit(SAMPLES_AT_ONCE);
  const errors: unknown[] = [];
  // Every sample that has begun is seen through, so that after Ctrl-C no task starts unnoticed.
  await turns.map(items, async (item) => {
    if (errors.length > 0) return;
    try {
      await tryStep(
        item,
        async () => void (item.sample = await registerSample(connected, destination, item, sendOnce)),
      );
      await then?.(item);
    } catch (error) {
      errors.push(error);
    }
  });
  if (errors.length > 0) throw errors[0];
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
  await cancellingOnInterrupt(connected, items, () =>
    withProgress(connected, async (progress) => {
      // Controls go first, so that the other samples' reports can say whether their run was clean.
      const isControl = ({ name }: PlannedItem) => destination.controls?.includes(name);
      for (const group of [items.filter(isControl), items.filter((item) => !isControl(item))]) {
        const batch = { items: group, destination, mayLink: connected.isHomeOwner };
        await sendSamples(connected, progress, batch, (item) => startAnalysis(connected, item, options));
        await awaitAnalyses(connected, progress, group, async (item) => {
          if (item.sample)
            item.folder = await writeResultFolder(connected, item.sample, { ...options, keepCurrent: true });
        });
      }
    }),
  );
  return destination;
}
