import { expect } from 'vitest';
import { seedRealSize } from '../../src/cli/demo/real-size/seed.js';
import { seedDemo } from '../../src/cli/demo/seed.js';
import { seededServer } from './seeded-home.js';
import { testServer } from './server.js';

async function fillDemo(home: string) {
  const server = await testServer({ home });
  return { server, facts: { demo: await seedDemo(server.owner, home) } };
}

/** Its first start is cut short, so that every test of it also shows that the second takes up the work. */
async function fillRealSize(home: string) {
  const server = await seededServer('demo', fillDemo, home);
  const { owner, demo } = server;
  const stop = new AbortController();
  const cutShort = seedRealSize(owner, home, demo, { signal: stop.signal, onTask: () => stop.abort() });
  await expect(cutShort).rejects.toThrow();
  return { server, facts: { demo, large: await seedRealSize(owner, home, demo) } };
}

function withAccounts(server) {
  /** A client that is logged in to the demo's account of this role. */
  const as = async (role = 'user') => {
    const client = server.client();
    await client.login(server.demo.emails[role], server.demo.password);
    return client;
  };
  return { ...server, as };
}

/** The real server with all that `varya serve --demo` shows, which `demo` describes. */
export async function demoServer() {
  return withAccounts(await seededServer('demo', fillDemo));
}

/**
 * The same with `--real-size`. `large` has `project`, `trio` (`child`, `mother`, `father`), `planted` (`maternal` and
 * `paternal` of a compound heterozygote, `deNovo`, `homozygous`), `database`, and `shared`, which every analysed sample
 * of the project carries. A variant has its key as `id`.
 */
export async function realSizeServer() {
  return withAccounts(await seededServer('real-size', fillRealSize));
}
