import { openSettings } from '../../core/node/settings.js';
import { chosenServer, remoteClient } from '../connect.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command.action(async () => {
    const settings = openSettings();
    const server = chosenServer(context) ?? settings.get('server');
    const client = server ? remoteClient(context, server) : undefined;
    const wasLoggedIn = Boolean(client?.session.current);
    try {
      await client?.logout();
    } finally {
      if (!client?.session.current && settings.get('server') === server) settings.delete('server');
    }
    if (context.options.json)
      context.print(JSON.stringify({ server: server ?? null, logged_out: wasLoggedIn }));
    context.say(
      wasLoggedIn
        ? context.t('commands/logout:done', { server: server ?? '' })
        : context.t('commands/logout:notLoggedIn'),
    );
  });
};
