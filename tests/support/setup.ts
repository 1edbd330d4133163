import { delimiter } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { cleanUp } from './cleanup.js';

useLocaleFiles();
fc.configureGlobal({ seed: 20261225 });
afterAll(cleanUp);

// Tests that compare with a program call it by name, wherever `varya setup` has put it.
if (!process.env.PATH.endsWith(launcherFolder())) process.env.PATH += delimiter + launcherFolder();
