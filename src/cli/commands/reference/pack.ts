import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { formatBytes } from '../../../core/format/values.js';
import type { DefineCommand } from '../../context.js';
import { partList } from './downloading.js';

export const define: DefineCommand = (command, context) => {
  const { t, say } = context;
  command
    .argument('<name>', t('commands/reference:name'))
    .argument('<archive>', t('commands/reference:pack.archive'))
    .option('--only <parts>', t('commands/reference:pack.only'), partList)
    .action(async (name: string, archive: string, { only }: { only?: string[] }) => {
      const path = resolve(archive);
      if (existsSync(path) && !context.options.yes)
        throw new InputError('commands/reference:pack.exists', { path });
      const { writePack } = await import('../../../pipeline/references/pack/write.js');
      say(t('commands/reference:pack.packing', { name }));
      const pack = await writePack(context.home, name, path, { only, signal: context.signal });
      const file = basename(path);
      // The second form is the one that `sha256sum --check` reads.
      context.print(
        context.options.json ? JSON.stringify(pack, null, 2) : plainText(`${pack.sha256}  ${file}`),
      );
      say(t('commands/reference:pack.done', { file, size: formatBytes(pack.bytes, context.language) }));
    });
};
