// Installs Varya as a stranger would, outside the checkout and not as root, and does the main job with it.
// `npm run check:install -- [tarball] [git] [bundle]` uses the Node that runs it.
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { checkBundle } from './bundle.js';
import { checkGitUrl, checkTarball } from './package.js';
import { Stranger } from './stranger.js';

const CHECKS = new Map([
  ['tarball', checkTarball],
  ['git', checkGitUrl],
  ['bundle', checkBundle],
]);

useLocaleFiles();
const names = process.argv.length > 2 ? process.argv.slice(2) : ['tarball'];
for (const name of names) {
  const check = CHECKS.get(name);
  if (!check) throw new Error(`${name} is not one of ${[...CHECKS.keys()].join(', ')}.`);
  console.log(`${name}, on Node ${process.versions.node}`);
  const stranger = await Stranger.arrive();
  await check(stranger).finally(() => stranger.leave());
}
