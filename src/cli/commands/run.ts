import { resolve } from 'node:path';
import { addAnalysisOptions } from '../batch/analyses.js';
import { addDestinationOptions } from '../batch/destination.js';
import { listFastqs, planSamples } from '../batch/inputs.js';
import { runBatch, type RunOptions } from '../batch/run-batch.js';
import { reportBatch } from '../batch/summary.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<fastq...>', t('commands/run:fastq'))
    .requiredOption('--out <dir>', t('commands/run:out'));
  addDestinationOptions(command, t);
  addAnalysisOptions(command, t)
    .option('--bam', t('commands/export:bam'))
    .action(async (paths: string[], options: RunOptions) => {
      const items = planSamples(context, await listFastqs(paths), options.sample);
      if (items.every(({ failure }) => failure)) return reportBatch(context, items);
      const { project } = await withServer(context, (connected) => runBatch(connected, items, options));
      reportBatch(context, items);
      if (items.some(({ folder }) => folder))
        context.say(t('commands/run:written', { folder: resolve(options.out), project: project.name }));
    });
};
