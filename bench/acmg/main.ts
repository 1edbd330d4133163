// `npm run bench:acmg`: suggested classes against those of ClinGen's expert panels, and against ClinVar's.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { acmgConfusion } from './confusion.js';
import { agreement, classTable, criterionTable, judgeAsPanels, opposites } from './panels.js';

useLocaleFiles();
const home = await mkdtemp(join(tmpdir(), 'varya-bench-'));
const data = join(process.env.VARYA_TEST_DATA ?? '../shared', 'data');
try {
  for (const isMitochondrial of [false, true]) {
    const { byGene, general } = await judgeAsPanels(data, home, isMitochondrial);
    console.log(`Expert panels, ${byGene.length} ${isMitochondrial ? 'mitochondrial' : 'nuclear'} variants`);
    console.table(classTable(byGene));
    console.table(criterionTable(byGene));
    for (const [rules, judged] of Object.entries({ 'rules by gene': byGene, 'general rules': general })) {
      const wrong = opposites(judged).map(
        ({ name, suggestedCodes }) => `${name} (${suggestedCodes.join(' ')})`,
      );
      console.log(
        `By the ${rules}: ${agreement(judged).toFixed(3)} agree, ${wrong.length} opposite`,
        ...wrong,
      );
    }
  }
  console.log('ClinVar');
  const { table, decided, opposite } = await acmgConfusion(join(data, 'annotation'), home);
  console.table(table);
  console.log([`On the opposite side: ${opposite.length} of ${decided}`, ...opposite].join('\n'));
} finally {
  await rm(home, { recursive: true });
}
