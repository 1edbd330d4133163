import { confirm } from '../../confirm.js';
import type { DefineCommand } from '../../context.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('<name>', t('commands/reference:name'))
    .argument('[part...]', t('commands/reference:remove.part'))
    .action(async (wanted: string, parts: string[]) => {
      const { removeReference } = await import('../../../pipeline/references/add.js');
      const what = parts.length > 0 ? `${wanted}: ${parts.join(', ')}` : wanted;
      if (!(await confirm(context, t('commands/reference:remove.question', { what })))) return;
      const name = await removeReference(context.home, wanted, parts);
      if (context.options.json)
        context.print(JSON.stringify({ name, removed: parts.length > 0 ? parts : 'all' }));
      else context.say(t('commands/reference:remove.done', { what }));
    });
};
