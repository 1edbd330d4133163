import type { Project } from '../../core/contract/projects.js';
import { translate, translator } from '../../core/i18n/translate.js';
import type { Connected } from '../connect.js';
import { withProgress, type Progress } from '../output/progress.js';
import {
  awaitAnalyses,
  awaitCopyNumber,
  cancellingOnInterrupt,
  setUpPrograms,
  type AnalysisOptions,
} from './analyses.js';
import { prepareDestination, type DestinationOptions } from './destination.js';
import type { PlannedItem } from './inputs.js';
import { awaitPairs } from './pairs.js';
import { linkRelatives } from './pedigree.js';
import { sendSamples } from './run-batch.js';
import { planReads } from './sheets.js';

export type UploadOptions = DestinationOptions & AnalysisOptions & { analyze?: boolean; wait?: boolean };

/** Uploads the items as samples. What became of each is left on it. */
export async function uploadBatch(
  connected: Connected,
  items: PlannedItem[],
  options: UploadOptions,
): Promise<void> {
  const destination = await prepareDestination(connected, options, items);
  const isAnalysed = options.analyze || options.wait;
  if (isAnalysed && connected.isHomeOwner) await setUpPrograms(connected);
  await cancellingOnInterrupt(connected, options.wait ? items : [], () =>
    withProgress(connected, async (progress) => {
      await sendSamples(
        connected,
        progress,
        { items, destination, mayLink: false },
        isAnalysed ? options : undefined,
      );
      if (options.ped)
        for (const warning of await linkRelatives(connected, destination.project, options.ped))
          progress.say(warning);
      if (!options.wait) return;
      await awaitAnalyses(connected, progress, items);
      await awaitPairs(connected, progress, items, options);
      await awaitCopyNumber(connected, progress, items);
    }),
  );
}

/** `varya upload` for the terminal UI, where a queue is told all that a command would print. */
export function queuedUpload(
  base: Connected,
): (path: string, project: Project, queue: Progress & { signal: AbortSignal }) => Promise<void> {
  return async (path, project, queue) => {
    const { language } = base.client;
    const connected = {
      ...base,
      language,
      t: translator(language),
      signal: queue.signal,
      say: (line: string) => queue.say(line),
    };
    const { items, run } = await planReads(connected, [path], {});
    const destination = { project, fields: { run }, replace: false };
    await sendSamples(connected, queue, { items, destination, mayLink: false });
    for (const { name, failure } of items)
      queue.say(`${name}: ${translate(language, failure ?? { key: 'tui:uploads.sampleReady' })}`);
  };
}
