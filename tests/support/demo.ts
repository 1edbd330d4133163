import { seedRealSize } from '../../src/cli/demo/real-size/seed.js';
import { seedDemo } from '../../src/cli/demo/seed.js';
import { testServer } from './server.js';

/** The real server with all that `varya serve --demo` shows. It runs six analyses, so make one for a whole file. */
export async function demoServer(options = {}) {
  const server = await testServer(options);
  const demo = await seedDemo(server.owner, server.home);
  /** A client that is logged in to the demo's account of this role. */
  const as = async (role = 'user') => {
    const client = server.client();
    await client.login(demo.emails[role], demo.password);
    return client;
  };
  return { ...server, demo, as };
}

/**
 * The same with `--real-size`. `large` has `project`, `trio` (`child`, `mother`, `father`), `planted` (`maternal` and
 * `paternal` of a compound heterozygote, `deNovo`, `homozygous`), `database`, and `shared`, which every analysed sample
 * of the project carries. A variant has its key as `id`.
 */
export async function realSizeServer(options = {}) {
  const server = await demoServer(options);
  return { ...server, large: await seedRealSize(server.owner, server.home, server.demo) };
}
