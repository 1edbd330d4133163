// `npm test` gets all that the tests need, and runs them. Arguments go to vitest: `npm test -- tests/core`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ensureBuilt, ROOT } from './bootstrap.js';

/** @param {string[]} args */
function runNode(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

ensureBuilt();
runNode('bin/varya.js', 'setup');
runNode('--import', 'tsx', 'scripts/ensure-browser.ts');

const testData = resolve(process.env.VARYA_TEST_DATA ?? join(ROOT, '../shared'));
if (!existsSync(join(testData, 'data'))) {
  console.log(
    `No test data in ${testData}, so the tests on real data are skipped. VARYA_TEST_DATA names its folder.`,
  );
}
if (spawnSync('soffice', ['--version']).error)
  console.log(
    'LibreOffice (soffice) is not on the PATH, so the test that renders the Word report is skipped.',
  );
runNode('node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2));
