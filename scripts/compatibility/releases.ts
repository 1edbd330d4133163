import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';

/** Has a folder for each recorded version. */
export const RELEASES = join(PACKAGE_ROOT, 'tests/compatibility/releases');

export const recordedVersions = (): string[] => readdirSync(RELEASES);

export const readRecorded = <Content>(version: string, name: string): Content =>
  JSON.parse(readFileSync(join(RELEASES, version, name), 'utf8')) as Content;
