import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<counts>', t('commands/cnv:counts'))
    .requiredOption('-o, --out <file>', t('commands/cnv:output'))
    .action(async (path: string, { out }: { out: string }) => {
      if (resolve(out) === resolve(path)) throw new InputError('commands/cnv:sameFile', { file: out });
      const { readCountTable } = await import('../../genomics/formats/count-table.js');
      const { callTable } = await import('../../genomics/copy-number/call-table.js');
      const { formatCell } = await import('../../pipeline/coverage/tables.js');
      const table = await readCountTable({ path, name: path });
      const { rows, samples } = callTable(table);
      await writeFile(out, rows.map((row) => `${row.map(formatCell).join('\t')}\n`).join(''));
      if (context.options.json) return context.print(JSON.stringify(samples, null, 2));
      for (const summary of samples)
        context.print(
          plainText(t(`commands/cnv:${summary.verdict}`, { ...summary, targets: table.targets.length })),
        );
    });
};
