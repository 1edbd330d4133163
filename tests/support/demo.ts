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
