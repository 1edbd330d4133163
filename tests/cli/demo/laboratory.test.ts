import { describe, expect, it } from 'vitest';
import { seedAccounts } from '../../../src/cli/demo/laboratory.js';
import { PASSWORD, testServer } from '../../support/server.js';

describe("the demo's accounts", () => {
  it("have every role and tariffs on a new home, once, and leave the owner's analyses free", async () => {
    const { api } = (await testServer()).owner;
    await seedAccounts(api, PASSWORD);
    const accounts = await seedAccounts(api, PASSWORD);
    expect(accounts.map(({ role, balance }) => [role, balance])).toEqual(
      ['user', 'expert', 'support', 'admin'].map((role) => [role, 50_000]),
    );
    expect([(await api.tariffs.list()).count, (await api.accounts.me()).discount]).toEqual([2, 100]);
  });

  it('bring no staff and no tariff to a server that has people of its own', async () => {
    const server = await testServer();
    await server.user();
    const accounts = await seedAccounts(server.owner.api, PASSWORD);
    expect(accounts.map(({ role }) => role)).toEqual(['user', 'expert']);
    expect((await server.owner.api.setups.settings()).is_free).toBe(true);
  });
});
