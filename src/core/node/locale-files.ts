import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setMessageSource } from '../i18n/translate.js';
import { PACKAGE_ROOT } from './package.js';

/** Lets `translate` read the package's `locales` folder. Every entry point in Node calls it first. */
export function useLocaleFiles(): void {
  setMessageSource((language, namespace) => {
    const path = join(PACKAGE_ROOT, 'locales', language, `${namespace}.json`);
    return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as object) : undefined;
  });
}
