// npm runs this before it packs, and when it installs Varya from a git URL, where there is no `dist` yet.
import { buildTypes, ensureBuilt, ROOT } from './bootstrap.js';

// It also runs after `npm ci` in a checkout, which `npm start` and `npm test` follow with a build of their own.
if (process.env.npm_command !== 'ci' || process.env.npm_config_local_prefix !== ROOT) {
  ensureBuilt();
  buildTypes();
}
