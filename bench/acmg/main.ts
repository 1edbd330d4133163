// `npm run bench:acmg`: suggested classes against ClinVar's.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { acmgConfusion } from './confusion.js';

useLocaleFiles();
const home = await mkdtemp(join(tmpdir(), 'varya-bench-'));
try {
  const { table, decided, opposite } = await acmgConfusion(
    join(process.env.VARYA_TEST_DATA ?? '../shared', 'data/annotation'),
    home,
  );
  console.table(table);
  console.log([`On the opposite side: ${opposite.length} of ${decided}`, ...opposite].join('\n'));
} finally {
  await rm(home, { recursive: true });
}
