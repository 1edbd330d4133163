import { confirm } from '../../confirm.js';
import type { DefineCommand } from '../../context.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<name>', t('commands/reference:name'))
    .argument('[part...]', t('commands/reference:remove.part'))
    .action(async (wanted: string, parts: string[]) => {
      const { removeReference } = await import('../../../pipeline/references/add.js');
      if (parts.length === 0) {
        const { readConfig } = await import('../../../server/platform/config.js');
        const { checkReferenceRemoval } =
          await import('../../../server/integrations/system/reference-removal.js');
        await checkReferenceRemoval(readConfig(context.home), wanted);
      }
      const what = parts.length > 0 ? `${wanted}: ${parts.join(', ')}` : wanted;
      if (!(await confirm(context, t('commands/reference:remove.question', { what })))) return;
      const name = await removeReference(context.home, wanted, parts);
      if (context.options.json)
        context.print(JSON.stringify({ name, removed: parts.length > 0 ? parts : 'all' }));
      else context.say(t('commands/reference:remove.done', { what }));
    });
};
