import { resolve } from 'node:path';
import { addAnalysisOptions } from '../batch/analyses.js';
import { addDestinationOptions } from '../batch/destination.js';
import { planInputs } from '../batch/imports.js';
import { runBatch, type RunOptions } from '../batch/run-batch.js';
import { addPeople, addSheetOptions, type SheetOptions } from '../batch/sheets.js';
import { reportBatch } from '../batch/summary.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[files...]', t('commands/run:files'))
    .requiredOption('--out <dir>', t('commands/run:out'));
  addSheetOptions(command, t);
  addDestinationOptions(command, t);
  addAnalysisOptions(command, t)
    .option('--bam', t('commands/download:bam'))
    .option('--cram', t('commands/download:cram'))
    .action(async (paths: string[], given: RunOptions & SheetOptions) => {
      const { items, run } = await planInputs(context, paths, given);
      await addPeople(context, items, given);
      const options = { ...given, run: given.run ?? run };
      if (items.every(({ failure }) => failure)) return reportBatch(context, items);
      const { project } = await withServer(context, (connected) => runBatch(connected, items, options));
      reportBatch(context, items);
      if (items.some(({ folder }) => folder))
        context.say(t('commands/run:written', { folder: resolve(options.out), project: project.name }));
    });
};
