import { InputError } from '../../core/errors.js';
import { readServerRecord } from '../../core/node/server-record.js';
import { openSettings } from '../../core/node/settings.js';
import { chosenServer, remoteClient } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { ask, canPrompt, readSecret } from '../prompt.js';

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[email]', t('commands/login:email'))
    .option('--password-stdin', t('commands/login:passwordStdin'))
    .action(async (given: string | undefined, options: { passwordStdin?: boolean }) => {
      const server = chosenServer(context) ?? (await readServerRecord(context.home))?.url;
      if (!server) throw new InputError('commands/login:needsServer');
      const email = given ?? (canPrompt() ? await ask(t('commands/login:askEmail')) : undefined);
      if (!email) throw new InputError('commands/login:needsEmail');
      const password = await readSecret(t('commands/login:askPassword'), options.passwordStdin);

      const {
        role,
        userId,
        email: address,
      } = await remoteClient(context, server).login(email, password, context);
      openSettings().set('server', server);
      if (context.options.json) context.print(JSON.stringify({ server, email: address, role, userId }));
      context.say(t('commands/login:done', { server, email: address }));
    });
};
