import { InputError } from '../../core/errors.js';
import { openSettings } from '../../core/node/settings.js';
import { withServer, type Connected } from '../connect.js';
import type { DefineCommand } from '../context.js';
import { queuedUpload } from '../batch/upload-batch.js';

async function browse(connected: Connected): Promise<void> {
  const { client, api, signal } = connected;
  // A refused login is better said on the plain terminal, with its exit code.
  const mine = await api.work.list({ mine: true, page_size: 1 }, { signal });
  // React's development build is several times slower, and Ink draws only its last frame if it believes it is in CI.
  Object.assign(process.env, { NODE_ENV: 'production', CI: 'false' });
  // Ink's colours know only this switch.
  if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
  const { runTui } = await import('../../tui/start.js');
  const settings = openSettings();
  const { variantColumns, filterHistory } = settings.store;
  await runTui(
    {
      client,
      preferences: { variantColumns, filterHistory },
      remember: (changed) => settings.set({ ...settings.store, ...changed }),
      hasWork: mine.count > 0,
      isNew:
        (await api.projects.list({ page_size: 1 })).count === 0 && (await api.accounts.me()).role === 'admin',
      upload: queuedUpload(connected),
    },
    signal,
  );
}

export const define: DefineCommand = (command, context) => {
  command.action(async () => {
    if (!process.stdin.isTTY || !process.stdout.isTTY) throw new InputError('commands/tui:needsTerminal');
    await withServer(context, browse, { mayRestart: true });
  });
};
