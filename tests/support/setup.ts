import fc from 'fast-check';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';

useLocaleFiles();
fc.configureGlobal({ seed: 20261225 });
