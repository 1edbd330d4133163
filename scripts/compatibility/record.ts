// `npm run record:release` records this version's surface and a small home in tests/compatibility/releases.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { VERSION } from '../../src/core/node/package.js';
import { openApiDocument } from '../../src/server/integrations/system/openapi.js';
import { recordHome } from './home.js';
import { RELEASES } from './releases.js';
import { cliSurface, sdkSurface } from './surface.js';

/** Below `depth`, a value has one line, so a diff shows which command, call or export has changed. */
function asLines(value: unknown, depth: number): string {
  if (depth === 0 || typeof value !== 'object' || value === null || Array.isArray(value))
    return JSON.stringify(value);
  const lines = Object.entries(value).map(
    ([key, each]) => `${JSON.stringify(key)}: ${asLines(each, depth - 1)}`,
  );
  return `{\n${lines.join(',\n')}\n}`;
}

useLocaleFiles();
const folder = join(RELEASES, VERSION);
const save = (name: string, value: unknown, depth = 1) =>
  writeFile(join(folder, name), `${asLines(value, depth)}\n`);

await mkdir(folder, { recursive: true });
await save('cli.json', await cliSurface());
await save('openapi.json', openApiDocument(), 3);
await save('sdk.json', sdkSurface());
await save('home.json', await recordHome(join(folder, 'home.tar.gz')), 2);
console.log(`Recorded ${folder}`);
