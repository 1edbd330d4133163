import { expect, it, vi } from 'vitest';
import { followLocal } from '../../src/core/node/local-server.js';
import { readServerRecord } from '../../src/core/node/server-record.js';
import { NetworkError } from '../../src/core/sdk/errors.js';
import { startServer } from '../../src/server/start.js';
import { scratch } from '../support/files.js';

const PATIENTLY = { timeout: 60_000, interval: 50 };

it("a lasting client follows the home's server through a restart, and leaves it the lock meanwhile", async () => {
  const home = scratch();
  const first = await startServer({ home, env: {} });
  const { client, close } = await followLocal(home);
  await client.api.organizations.create({ name: 'Kept' });
  await first.close();
  await expect(client.api.organizations.list()).rejects.toThrow(NetworkError);
  expect(await readServerRecord(home)).toBeNull();

  const second = await startServer({ home, env: {} });
  expect((await client.api.organizations.list()).results).toMatchObject([{ name: 'Kept' }]);
  await close();
  await second.close();
});

it('it replaces a server that was started on demand and killed, and lets the new one stop', async () => {
  const home = scratch();
  const { client, close } = await followLocal(home);
  const { pid } = await readServerRecord(home);
  process.kill(pid, 'SIGKILL');
  await vi.waitFor(() => client.api.accounts.me(), PATIENTLY);
  expect((await readServerRecord(home)).pid).not.toBe(pid);
  await close();
  await vi.waitFor(async () => expect(await readServerRecord(home)).toBeNull(), PATIENTLY);
});
