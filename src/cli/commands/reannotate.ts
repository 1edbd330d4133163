import type { ReferenceChoice } from '../../core/contract/references.js';
import { awaitAnalyses, cancellingOnInterrupt } from '../batch/analyses.js';
import { chooseReference } from '../batch/destination.js';
import { tryStep, type BatchItem } from '../batch/item.js';
import { reportBatch } from '../batch/summary.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { requireSamples } from '../find.js';
import { withProgress } from '../output/progress.js';

interface Options extends ReferenceChoice {
  project?: string;
  force?: boolean;
  wait: boolean;
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[sample...]', t('cli:samples.names'))
    .option('--project <name>', t('cli:samples.project'))
    .option('--reference <name|fasta>', t('commands/annotate:reference'))
    .option('--genes <gff3>', t('commands/annotate:genes'))
    .option('--clinvar <vcf>', t('commands/annotate:clinvar'))
    .option('--force', t('commands/reannotate:force'))
    .option('--no-wait', t('commands/reannotate:noWait'))
    .action((names: string[], options: Options) =>
      withServer(context, async (connected) => {
        const reference = await chooseReference(connected, options);
        const samples = await requireSamples(connected, names, options.project);
        // In a whole project, a sample that has not been analysed yet is not a failure.
        const items = samples
          .filter(({ result }) => result || names.length > 0)
          .map((sample): BatchItem => ({ name: sample.name, sample }));
        await cancellingOnInterrupt(connected, items, async () => {
          for (const item of items) {
            await tryStep(item, async () => {
              if (connected.signal.aborted) return;
              const request = { id: item.sample!.id, reference, force: options.force };
              const { task, is_new } = await connected.api.annotation.reannotateSample(request, {
                retry: true,
              });
              Object.assign(item, { task, isReused: !is_new });
            });
          }
          if (options.wait)
            await withProgress(connected, (progress) => awaitAnalyses(connected, progress, items));
        });
        reportBatch(connected, items);
      }),
    );
};
