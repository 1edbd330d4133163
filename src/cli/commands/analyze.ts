import {
  addAnalysisOptions,
  awaitAnalyses,
  awaitCopyNumber,
  cancellingOnInterrupt,
  setUpPrograms,
  startAnalyses,
  type AnalysisOptions,
} from '../batch/analyses.js';
import type { BatchItem } from '../batch/item.js';
import { awaitPairs } from '../batch/pairs.js';
import { reportBatch } from '../batch/summary.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { requireSamples } from '../find.js';
import { withProgress } from '../output/progress.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[sample...]', t('cli:samples.names'))
    .option('--project <name>', t('cli:samples.project'))
    .option('--wait', t('commands/analyze:wait'));
  addAnalysisOptions(command, t).action(
    (names: string[], options: AnalysisOptions & { project?: string; wait?: boolean }) =>
      withServer(context, async (connected) => {
        const samples = await requireSamples(connected, names, options.project);
        const items = samples.map((sample): BatchItem => ({ name: sample.name, sample }));
        if (connected.isHomeOwner) await setUpPrograms(connected);
        await cancellingOnInterrupt(connected, items, () =>
          withProgress(connected, async (progress) => {
            await startAnalyses(connected, progress, items, options);
            if (!options.wait) return;
            await awaitAnalyses(connected, progress, items);
            await awaitPairs(connected, progress, items, options);
            await awaitCopyNumber(connected, progress, items);
          }),
        );
        reportBatch(connected, items);
      }),
  );
};
