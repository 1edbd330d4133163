import { InputError } from '../../core/errors.js';
import {
  addAnalysisOptions,
  awaitAnalyses,
  cancellingOnInterrupt,
  setUpPrograms,
  type AnalysisOptions,
} from '../batch/analyses.js';
import { addDestinationOptions, prepareDestination, type DestinationOptions } from '../batch/destination.js';
import { listImports, planImports } from '../batch/imports.js';
import type { PlannedItem } from '../batch/inputs.js';
import { awaitPairs } from '../batch/pairs.js';
import { sendSamples } from '../batch/run-batch.js';
import { reportBatch } from '../batch/summary.js';
import { withServer, type Connected } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { withProgress } from '../output/progress.js';

type ImportOptions = DestinationOptions & AnalysisOptions & { wait: boolean };

async function importItems(
  connected: Connected,
  items: PlannedItem[],
  options: ImportOptions,
): Promise<void> {
  const destination = await prepareDestination(connected, options, items);
  if (connected.isHomeOwner) await setUpPrograms(connected);
  await cancellingOnInterrupt(connected, options.wait ? items : [], () =>
    withProgress(connected, async (progress) => {
      const batch = { items, destination, mayLink: connected.isHomeOwner };
      await sendSamples(connected, progress, batch, options);
      if (!options.wait) return;
      await awaitAnalyses(connected, progress, items);
      await awaitPairs(connected, progress, items, options);
    }),
  );
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command.argument('<files...>', t('commands/import:files')).option('--no-wait', t('commands/import:noWait'));
  addDestinationOptions(command, t);
  addAnalysisOptions(command, t).action(async (paths: string[], options: ImportOptions) => {
    if (!options.project) throw new InputError('commands/import:needsProject');
    const items = await planImports(await listImports(paths), options.sample);
    if (items.some(({ failure }) => !failure))
      await withServer(context, (connected) => importItems(connected, items, options));
    reportBatch(context, items);
  });
};
