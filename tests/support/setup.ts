import { delimiter } from 'node:path';
import fc from 'fast-check';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';

useLocaleFiles();
fc.configureGlobal({ seed: 20261225 });

// Tests that compare with a program call it by name, wherever `varya setup` has put it.
process.env.PATH += delimiter + launcherFolder();
