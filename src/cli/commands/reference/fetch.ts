import type { DefineCommand } from '../../context.js';
import { addDownloadOptions, runDownload, type DownloadOptions } from './downloading.js';

export const define: DefineCommand = (command, context) => {
  addDownloadOptions(command.argument('<name>', context.t('commands/reference:name')), context)
    .option('--no-bwa-index', context.t('commands/reference:fetch.noBwaIndex'))
    .action((name: string, options: DownloadOptions) => runDownload({ name }, options, context));
};
