// The server that a command starts on demand. It reports to that command once, and stops when it is idle.
import { once } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { toFailure } from '../core/errors.js';
import type { DaemonReport } from '../core/node/local-server.js';
import { HomeLockedError } from './platform/home/lock.js';
import { startServer } from './start.js';
import { warmUpDuringFirstJob } from './warm-up.js';

function report(message: DaemonReport): Promise<unknown> {
  // The command may be gone already; the callback then gets the error, and nothing is thrown.
  return new Promise((resolve) => process.send?.(message, resolve));
}

// It seldom lives long enough to gain from optimising what one report runs, which took a quarter of its CPU time.
// Only Node 20's V8 has this flag.
if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=1500000');

const [home = ''] = process.argv.slice(2);
try {
  const server = await startServer({ home, isOnDemand: true, logFile: join(home, 'server.log') });
  warmUpDuringFirstJob(server.services);
  await report({ state: 'listening' });
  await Promise.race([server.idle, once(process, 'SIGTERM'), once(process, 'SIGINT')]);
  await server.close();
} catch (error) {
  await report(
    error instanceof HomeLockedError ? { state: 'locked' } : { state: 'failed', failure: toFailure(error) },
  );
}
process.exit(0);
