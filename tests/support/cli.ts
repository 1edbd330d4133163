import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from './files.js';

/** Runs the built CLI in English, apart from the developer's own settings. It does not throw on failure. */
export function varya(args: string[], { home, env = {}, input = undefined, cwd = undefined }) {
  return execa(process.execPath, [join(ROOT, 'bin/varya.js'), ...args], {
    reject: false,
    input,
    cwd,
    env: {
      VARYA_HOME: home,
      VARYA_CONFIG_DIR: join(home, 'client'),
      VARYA_LANG: 'en',
      VARYA_SERVER: undefined,
      VARYA_TOKEN: undefined,
      ...env,
    },
  });
}
