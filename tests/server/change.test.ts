import { expect, it } from 'vitest';
import { afterCommit, runChange } from '../../src/server/platform/database/change.js';
import { testServer } from '../support/server.js';

it('sends what a change leaves only once the outermost change is committed, and never if it fails', async () => {
  const { services } = await testServer();
  const sent = [];
  const write = (scope, name) =>
    runChange(scope, async (scope) => {
      await scope.db.insertInto('settings').values({ name, value: '1' }).execute();
      afterCommit(scope, () => sent.push(name));
    });

  const failing = runChange(services, async (scope) => {
    await write(scope, 'test lost');
    throw new Error('Refused');
  });
  await expect(failing).rejects.toThrow('Refused');
  await runChange(services, async (scope) => {
    await write(scope, 'test kept');
    expect(sent).toEqual([]);
  });

  expect(sent).toEqual(['test kept']);
  const stored = services.db.selectFrom('settings').select('name').where('name', 'like', 'test %');
  expect(await stored.execute()).toEqual([{ name: 'test kept' }]);
});
