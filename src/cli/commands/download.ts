import { tryStep, type BatchItem } from '../batch/item.js';
import { requireWantedReads, writeResultFolder, type FolderOptions } from '../batch/result-folder.js';
import { requireWritable } from '../batch/run-batch.js';
import { reportBatch } from '../batch/summary.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { requireSamples } from '../find.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[sample...]', t('cli:samples.names'))
    .option('--project <name>', t('cli:samples.project'))
    .requiredOption('--out <dir>', t('commands/run:out'))
    .option('--bam', t('commands/download:bam'))
    .option('--cram', t('commands/download:cram'))
    .option('--replace', t('commands/download:replace'))
    .action((names: string[], options: FolderOptions & { project?: string }) =>
      withServer(context, async (connected) => {
        const samples = await requireSamples(connected, names, options.project);
        await requireWritable(options.out);
        const items: BatchItem[] = [];
        for (const sample of samples) {
          const item: BatchItem = { name: sample.name, sample };
          items.push(item);
          await tryStep(item, async () => {
            item.folder = await writeResultFolder(connected, sample, options);
            context.say(`${sample.name}: ${item.folder}`);
            requireWantedReads(sample, options);
          });
        }
        reportBatch(context, items);
      }),
    );
};
