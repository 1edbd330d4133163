// Prints the table of docs/measurements.md. Usage: npm run bench:accuracy -- [--seed N] [--keep DIR] [PART...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { realAmplicons, simulatedAmplicons } from './amplicons.js';
import { background } from './background.js';
import { burden, instability } from './biomarkers.js';
import { contamination } from './contamination.js';
import { realGermline, simulatedGermline } from './germline.js';
import { besidePrimers, boysX, neighbours, repeats, targetEdges } from './hard-places.js';
import { mitochondrion } from './mitochondrion.js';
import { realPairs, simulatedPair, knownVariants } from './pairs.js';
import { lowFractions, realMixture } from './somatic.js';
import { duplexUmis, realUmis, singleStrandUmis } from './umi.js';
import { Workspace, type Row } from './workspace.js';

const PARTS: Record<string, (workspace: Workspace) => Promise<Row[]>> = {
  germline: simulatedGermline,
  'real-germline': realGermline,
  mixture: realMixture,
  fractions: lowFractions,
  'real-pairs': realPairs,
  pair: simulatedPair,
  known: knownVariants,
  amplicons: simulatedAmplicons,
  'real-amplicons': realAmplicons,
  contamination,
  primers: besidePrimers,
  edges: targetEdges,
  neighbours,
  repeats,
  x: boysX,
  mitochondrion,
  burden,
  instability,
  background,
  umi: singleStrandUmis,
  duplex: duplexUmis,
  'real-umi': realUmis,
};

useLocaleFiles();
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, keep: { type: 'string' } },
});
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!names.every((name) => name in PARTS)) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}`);

const root = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), 'varya-accuracy-'));
try {
  const workspace = new Workspace(root, Number(values.seed));
  console.log('| Work | Target | Varya | Baselines | Met |\n| --- | --- | --- | --- | --- |');
  for (const name of names) {
    for (const { work, target, result, baselines = '', isMet } of await PARTS[name]!(workspace)) {
      console.log(
        `| ${[work, target, result, baselines, isMet === null ? '' : isMet ? 'yes' : 'no'].join(' | ')} |`,
      );
      if (isMet === false) process.exitCode = 1;
    }
  }
} finally {
  if (!values.keep) rmSync(root, { recursive: true });
}
