// npm runs this before it packs, and when it installs Varya from a git URL, where there is no `dist` yet.
import { basename } from 'node:path';
import { buildTypes, ensureBuilt, ROOT } from './bootstrap.js';

// npm passes `--global` on to the build in its temporary clone, which then takes the installed package's place.
if (process.env.npm_config_global === 'true' && basename(ROOT).startsWith('git-clone')) {
  console.error(
    'npm cannot install from a git URL with --global. Run `npm pack` in a clone, and install that file.',
  );
  process.exit(1);
}

// It also runs after `npm ci` in a checkout, which `npm start` and `npm test` follow with a build of their own.
if (process.env.npm_command !== 'ci' || process.env.npm_config_local_prefix !== ROOT) {
  ensureBuilt();
  buildTypes();
}
