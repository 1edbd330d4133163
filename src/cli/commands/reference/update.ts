import type { DefineCommand } from '../../context.js';
import { addDownloadOptions, runDownload, type DownloadOptions } from './downloading.js';

export const define: DefineCommand = (command, context) => {
  addDownloadOptions(command.argument('[name]', context.t('commands/reference:name')), context).action(
    async (given: string | undefined, options: DownloadOptions) => {
      const { defaultName } = await import('../../../pipeline/references/registry.js');
      await runDownload(
        { name: given ?? (await defaultName(context.home)), isUpdate: true },
        options,
        context,
      );
    },
  );
};
