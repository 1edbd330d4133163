import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, it } from 'vitest';
import { SERVER_LAYERS } from '../scripts/lint/layers.js';
import { ROOT } from './support/files.js';

// The project's own configuration, without the rules that need a whole program's types.
const linter = new ESLint({ cwd: ROOT, overrideConfig: typescript.configs.disableTypeChecked });

async function complaints(file, code, rule = 'varya/layers') {
  const [{ messages }] = await linter.lintText(code, { filePath: join(ROOT, 'src', file) });
  return messages.filter(({ ruleId, fatal }) => fatal || ruleId === rule).map(({ message }) => message);
}

it.each([
  ['a layer above', 'platform/jobs/queue.ts', "import { a } from '../../laboratory/billing/account.js';"],
  [
    'a later feature of its layer',
    'laboratory/accounts/queries.ts',
    "import { a } from '../billing/account.js';",
  ],
  [
    'a type from above',
    'results/variants/joins.ts',
    "import type { A } from '../../review/families/join.js';",
  ],
  [
    'a type by import()',
    'results/variants/joins.ts',
    "type A = typeof import('../../review/families/join.js');",
  ],
  [
    'a module from above, lazily',
    'review/cohort/routes.ts',
    "await import('../../reporting/drafts/notes.js');",
  ],
  ['a re-export from above', 'platform/clock.ts', "export * from './services.js';"],
  ['the top of the server', 'platform/http/app.ts', "import { ROUTES } from '../../routes.js';"],
])('the linter refuses an import of %s', async (_, file, code) => {
  expect(await complaints(`server/${file}`, code)).toEqual([expect.stringContaining('which is above it')]);
});

it('the linter lets imports go down, and holds the folders of src', async () => {
  expect(await complaints('server/review/cohort/a.ts', "import '../../platform/clock.js';")).toEqual([]);
  expect(await complaints('server/start.ts', "import './integrations/trash/purge.js';")).toEqual([]);
  expect(await complaints('core/a.ts', "import '../server/start.js';")).toEqual([
    'src/core may not import src/server.',
  ]);
  expect(await complaints('server/review/new/a.ts', "import '../cohort/a.js';")).toEqual([
    'Give review/new its place in scripts/lint/layers.js.',
  ]);
});

it.each([
  ['routes.ts', "db.selectFrom('samples');", 'A route is'],
  ['routes.ts', 'runChange(context, work);', 'A route is'],
  ['rules.ts', 'db.transaction();', 'Use runChange'],
  ['rules.ts', 'const [a, b] = [1, 2];', 'a statement of its own'],
  ['rules.ts', 'f({ ...{ a, b } });', 'Write the properties out'],
])('the linter refuses, in %s, %s', async (file, code, words) => {
  expect(await complaints(`server/review/cohort/${file}`, code, 'no-restricted-syntax')).toEqual([
    expect.stringContaining(words),
  ]);
});

it.each(Object.entries(SERVER_LAYERS))('the features listed for %s are those on disk', (layer, features) => {
  const found = readdirSync(join(ROOT, 'src/server', layer)).map((name) => name.replace(/\.ts$/, ''));
  expect(found.toSorted()).toEqual(features.toSorted());
});
