import type { StoredFile } from '../../core/contract/files.js';
import { InputError } from '../../core/errors.js';
import { translate } from '../../core/i18n/translate.js';
import { addAnalysisOptions } from '../batch/analyses.js';
import { addDestinationOptions } from '../batch/destination.js';
import { showPlan } from '../batch/dry-run.js';
import { listFastqs, type LocalFile } from '../batch/inputs.js';
import { tryStep, type BatchItem } from '../batch/item.js';
import { uploadFiles } from '../batch/send-files.js';
import { addPeople, addSheetOptions, planReads, type SheetOptions } from '../batch/sheets.js';
import { batchExitCode, reportBatch } from '../batch/summary.js';
import { uploadBatch, type UploadOptions } from '../batch/upload-batch.js';
import { withServer, type Connected } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { fields } from '../output/fields.js';
import { withProgress } from '../output/progress.js';
import { printTable } from '../output/table.js';

type Options = UploadOptions & SheetOptions & { dryRun?: boolean };

async function uploadOnly(connected: Connected, files: LocalFile[]): Promise<void> {
  const { language } = connected;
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
    fields(connected, ['id', 'original_file_name', 'client_size']),
  );
  for (const { failure } of items) if (failure) connected.say(`varya: ${translate(language, failure)}`);
  connected.setExitCode(batchExitCode(items));
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[fastq...]', t('commands/run:fastq'))
    .option('--analyze', t('commands/upload:analyze'))
    .option('--wait', t('commands/upload:wait'))
    .option('--dry-run', t('commands/upload:dryRun'));
  addSheetOptions(command, t);
  addDestinationOptions(command, t);
  addAnalysisOptions(command, t).action(async (paths: string[], given: Options) => {
    if (!given.project && !given.dryRun) {
      if (Object.keys(given).some((name) => command.getOptionValueSource(name) === 'cli'))
        throw new InputError('commands/upload:needsProject');
      if (paths.length === 0) throw new InputError('cli:sheet.nothingGiven');
      const files = await listFastqs(paths);
      return withServer(context, (connected) => uploadOnly(connected, files));
    }
    const { items, run } = await planReads(context, paths, given);
    await addPeople(context, items, given);
    const options = { ...given, run: given.run ?? run };
    if (given.dryRun) return showPlan(context, items, options);
    await withServer(context, (connected) => uploadBatch(connected, items, options));
    reportBatch(context, items);
  });
};
