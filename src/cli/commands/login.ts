import type { Session } from '../../core/contract/accounts.js';
import { InputError } from '../../core/errors.js';
import { readServerRecord } from '../../core/node/server-record.js';
import { openSettings } from '../../core/node/settings.js';
import type { VaryaClient } from '../../core/sdk/client.js';
import { chosenServer, remoteClient } from '../connect.js';
import { type DefineCommand, type Context } from '../context.js';
import { ask, canPrompt, readSecret } from '../prompt.js';

async function byPassword(
  context: Context,
  client: VaryaClient,
  given: string | undefined,
  isFromStdin: boolean | undefined,
): Promise<Session> {
  const { t } = context;
  const email = given ?? (canPrompt() ? await ask(t('commands/login:askEmail')) : undefined);
  if (!email) throw new InputError('commands/login:needsEmail');
  return client.login(email, await readSecret(t('commands/login:askPassword'), isFromStdin), context);
}

/** The browser may be on another machine, as over SSH. What is pasted is of use only with this command's `login_token`. */
async function bySignOn({ t, say, signal }: Context, client: VaryaClient): Promise<Session> {
  const { url, login_token } = await client.api.singleSignOn.start({ is_terminal: true }, { signal });
  say(t('commands/login:openInBrowser'));
  say(url);
  const answer = await readSecret(t('commands/login:askAnswer'));
  const session = await client.api.singleSignOn.finish({ login_token, answer }, { signal });
  client.session.begin(session);
  return session;
}

export const define: DefineCommand = (command, context) => {
  const { t } = context;
  command
    .argument('[email]', t('commands/login:email'))
    .option('--password-stdin', t('commands/login:passwordStdin'))
    .option('--sso', t('commands/login:sso'))
    .action(async (given: string | undefined, options: { passwordStdin?: boolean; sso?: boolean }) => {
      const server = chosenServer(context) ?? (await readServerRecord(context.home))?.url;
      if (!server) throw new InputError('commands/login:needsServer');
      const client = remoteClient(context, server);
      const {
        role,
        userId,
        email: address,
      } = await (options.sso
        ? bySignOn(context, client)
        : byPassword(context, client, given, options.passwordStdin));
      openSettings().set('server', server);
      if (context.options.json) context.print(JSON.stringify({ server, email: address, role, userId }));
      context.say(t('commands/login:done', { server, email: address }));
    });
};
