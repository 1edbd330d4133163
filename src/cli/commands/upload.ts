import type { StoredFile } from '../../core/contract/files.js';
import { InputError } from '../../core/errors.js';
import { formatBytes } from '../../core/format/values.js';
import { translate } from '../../core/i18n/translate.js';
import {
  addAnalysisOptions,
  awaitAnalyses,
  cancellingOnInterrupt,
  setUpPrograms,
  type AnalysisOptions,
} from '../batch/analyses.js';
import { addDestinationOptions, prepareDestination, type DestinationOptions } from '../batch/destination.js';
import { listFastqs, planSamples, type LocalFile } from '../batch/inputs.js';
import { tryStep, type BatchItem } from '../batch/item.js';
import { sendSamples } from '../batch/run-batch.js';
import { uploadFiles } from '../batch/send-files.js';
import { batchExitCode, reportBatch } from '../batch/summary.js';
import { withServer, type Connected } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { withProgress } from '../output/progress.js';
import { printTable } from '../output/table.js';

type UploadOptions = DestinationOptions & AnalysisOptions & { analyze?: boolean; wait?: boolean };

async function uploadAsSamples(
  connected: Connected,
  files: LocalFile[],
  options: UploadOptions,
): Promise<void> {
  const items = planSamples(connected, files, options.sample);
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
      if (options.wait) await awaitAnalyses(connected, progress, items);
    }),
  );
  reportBatch(connected, items);
}

async function uploadOnly(connected: Connected, files: LocalFile[]): Promise<void> {
  const { t, language } = connected;
  const items = files.map((file): BatchItem & { file: LocalFile; stored?: StoredFile } => ({
    name: file.name,
    file,
  }));
  await withProgress(connected, async (progress) => {
    const send = await uploadFiles(connected, progress, files);
    await Promise.all(
      items.map((item) => tryStep(item, async () => void (item.stored = await send(item.file)))),
    );
  });
  printTable(
    connected,
    items.flatMap(({ stored }) => stored ?? []),
    [
      { key: 'id', label: t('core:field.id'), value: (file) => file.id, isNumeric: true },
      { key: 'original_file_name', label: t('core:field.file'), value: (file) => file.original_file_name },
      {
        key: 'client_size',
        label: t('core:field.size'),
        value: (file) => file.client_size,
        text: (file) => formatBytes(file.client_size, language),
        isNumeric: true,
      },
    ],
  );
  for (const { failure } of items) if (failure) connected.say(`varya: ${translate(language, failure)}`);
  connected.setExitCode(batchExitCode(items));
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<fastq...>', t('commands/run:fastq'))
    .option('--analyze', t('commands/upload:analyze'))
    .option('--wait', t('commands/upload:wait'));
  addDestinationOptions(command, t);
  addAnalysisOptions(command, t).action(async (paths: string[], options: UploadOptions) => {
    const hasFlags = Object.keys(options).some((name) => command.getOptionValueSource(name) === 'cli');
    if (!options.project && hasFlags) throw new InputError('commands/upload:needsProject');
    const files = await listFastqs(paths);
    await withServer(context, (connected) =>
      options.project ? uploadAsSamples(connected, files, options) : uploadOnly(connected, files),
    );
  });
};
