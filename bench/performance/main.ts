// `npm run bench`, or `npm run bench -- exome genome` for some rows: Varya beside its peers, as a Markdown table.
import { cpus, totalmem } from 'node:os';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { chromosome } from './chromosome.js';
import { cohort } from './cohort.js';
import { dashboard } from './dashboard.js';
import { importing } from './import.js';
import { joint } from './joint.js';
import { deepTarget } from './deep-target.js';
import type { Row } from './measure.js';
import { cpu, deep, panel } from './pipeline.js';
import { crowd, exome, exporting, genome } from './queries.js';
import { human, tenfold } from './scaling.js';
import { terminal } from './terminal.js';
import { umi } from './umi.js';
import { upload, largeUpload } from './upload.js';
import { wholeExome } from './whole-exome.js';

const PARTS: Record<string, () => Promise<Row[]>> = {
  cpu,
  deep,
  'deep-target': deepTarget,
  chromosome,
  'whole-exome': wholeExome,
  panel,
  umi,
  import: importing,
  joint,
  exome,
  genome,
  cohort,
  crowd,
  upload,
  'large-upload': largeUpload,
  export: exporting,
  dashboard,
  terminal,
  tenfold,
  human,
};

useLocaleFiles();
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}`);

console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}\n`,
);
console.log('| Work | Varya | Beside it | Target | Holds |\n| --- | --- | --- | --- | --- |');
for (const name of chosen)
  for (const { work, ours, peer, target, holds } of await PARTS[name]!())
    console.log(`| ${[work, ours, peer, target, holds ? 'yes' : '**no**'].join(' | ')} |`);
