import { resolve } from 'node:path';
import type { DefineCommand } from '../context.js';
import { onHome } from '../maintenance.js';

export const define: DefineCommand = (command, context) => {
  const { t, signal } = context;
  command
    .argument('<folder>', t('commands/restore:folder'))
    .option('--check', t('commands/restore:check'))
    .action(async (given: string, { check }: { check?: boolean }) => {
      const { checkBackup, restore } = await import('../../server/integrations/backup/restore.js');
      const folder = resolve(given);
      const { created, files, pausedWebhooks, liftedKeptDays } = check
        ? { ...(await checkBackup(folder, signal)).manifest, pausedWebhooks: 0, liftedKeptDays: null }
        : await onHome(context, 'restore', (config, options) =>
            restore(config, folder, { ...options, mayReuseStorage: context.options.yes }),
          );
      if (context.options.json) context.print(JSON.stringify({ created, files, restored: !check }, null, 2));
      context.say(
        t(check ? 'commands/restore:intact' : 'commands/restore:done', {
          created,
          files,
          home: context.home,
        }),
      );
      if (pausedWebhooks > 0) context.say(t('webhooks:pausedByRestore', { webhooks: pausedWebhooks }));
      if (liftedKeptDays !== null) context.say(t('disk:retention.lifted', { days: liftedKeptDays }));
    });
};
