// `npm run bench:presets`: what the presets keep of known pathogenic variants with ClinVar not loaded.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useLocaleFiles } from '../../src/core/node/locale-files.js';
import { applyPresets, clingenPathogenic, clinvarPathogenic, openAnnotator, realSample } from './recall.js';

useLocaleFiles();
const data = join(process.env.VARYA_TEST_DATA ?? '../shared', 'data');
const sets = [
  { name: 'ClinVar', alleles: await clinvarPathogenic(data), least: 0.998 },
  { name: 'ClinGen', alleles: await clingenPathogenic(data), least: 0.98 },
  { name: 'NA12878', alleles: await realSample(data) },
];
const home = await mkdtemp(join(tmpdir(), 'varya-bench-'));
try {
  const table = [];
  const left = new Set<string>();
  for (const withFrequencies of [false, true]) {
    const annotator = await openAnnotator(data, home, withFrequencies);
    for (const { name, alleles, least } of sets) {
      const { all, dropped } = await applyPresets(annotator, alleles, home);
      const kept = Object.entries(dropped).map(([slug, calls]) => [slug, all - calls.length] as const);
      table.push({
        set: name,
        frequencies: withFrequencies ? 'ExAC' : 'none',
        all,
        ...Object.fromEntries(kept),
      });
      if (least === undefined) continue;
      if (kept.some(([, count]) => count / all < least)) process.exitCode = 1;
      for (const { gene, cdna, hgvs_g, func } of Object.values(dropped).flat())
        left.add(`${name}: ${gene} ${cdna ?? hgvs_g} (${func})`);
    }
    await annotator.close();
  }
  console.table(table);
  console.log(['Dropped:', ...left].join('\n'));
  if (process.exitCode) console.error('A preset keeps under 99.8% of ClinVar or 98% of ClinGen.');
} finally {
  await rm(home, { recursive: true });
}
