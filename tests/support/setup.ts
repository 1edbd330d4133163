import { delimiter } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { cleanUp } from './cleanup.js';

useLocaleFiles();
fc.configureGlobal({ seed: 20261225 });
afterAll(cleanUp);

// Tests reach only loopback, and each Node that they start would first read all these certificates.
delete process.env.NODE_EXTRA_CA_CERTS;

// Tests that compare with a program call it by name, wherever `varya setup` has put it.
if (!process.env.PATH.endsWith(launcherFolder())) process.env.PATH += delimiter + launcherFolder();
