// Writes docs/command-reference.md from the commands' own help.
import { writeFileSync } from 'node:fs';
import { useLocaleFiles } from '../src/core/node/locale-files.js';
import { commandReference, REFERENCE_PAGE } from './describe-commands.js';

useLocaleFiles();
writeFileSync(REFERENCE_PAGE, await commandReference());
