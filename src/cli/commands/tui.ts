import { InputError } from '../../core/errors.js';
import { openSettings } from '../../core/node/settings.js';
import { withServer } from '../connect.js';
import type { DefineCommand } from '../context.js';

export const define: DefineCommand = (command, context) => {
  command.action(async () => {
    if (!process.stdin.isTTY || !process.stdout.isTTY) throw new InputError('commands/tui:needsTerminal');
    await withServer(context, async ({ client, api, signal }) => {
      // A refused login is better said on the plain terminal, with its exit code.
      await api.accounts.me({}, { signal });
      // React's development build is several times slower, and Ink draws only its last frame if it believes it is in CI.
      Object.assign(process.env, { NODE_ENV: 'production', CI: 'false' });
      const { runTui } = await import('../../tui/start.js');
      await runTui({
        client,
        signal,
        onLanguageChange: (language) => openSettings().set('language', language),
      });
    });
  });
};
