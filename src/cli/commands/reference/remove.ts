import { readServerRecord } from '../../../core/node/server-record.js';
import { ApiError } from '../../../core/sdk/errors.js';
import { confirm } from '../../confirm.js';
import { withLocalServer } from '../../connect.js';
import type { Context, DefineCommand } from '../../context.js';

/** A running server may have been given its database by settings that this command does not see. False if it cannot be asked. */
async function removeByServer(context: Context, name: string): Promise<boolean> {
  if (!(await readServerRecord(context.home))) return false;
  try {
    await withLocalServer(context, ({ api }) => api.references.remove({ name }));
    return true;
  } catch (error) {
    // The site has closed the owner's way in without a login.
    if (error instanceof ApiError && [401, 403].includes(error.status)) return false;
    throw error;
  }
}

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
      const { findRegistered } = await import('../../../pipeline/references/store.js');
      const name = await findRegistered(context.home, wanted);
      if (!(name && parts.length === 0 && (await removeByServer(context, name))))
        await removeReference(context.home, wanted, parts);
      if (context.options.json)
        context.print(JSON.stringify({ name, removed: parts.length > 0 ? parts : 'all' }));
      else context.say(t('commands/reference:remove.done', { what }));
    });
};
