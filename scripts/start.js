// `npm start` installs, builds and runs the demo. `npm start -- ARGS` runs `varya ARGS`.
import { ensureBuilt } from './bootstrap.js';

ensureBuilt();

// npm runs scripts in the package's folder, but paths in the arguments are meant from where it was called.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('serve', '--demo');
await import(new URL('../dist/cli.js', import.meta.url).href);
