import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { varya } from '../support/cli.js';
import { hasSharedData, scratch, SHARED, sharedData } from '../support/files.js';

async function runCase(name, sample, ...flags) {
  const folder = sharedData('reads', name);
  const out = scratch();
  const args = ['run', '.', '--reference', 'ref.fa', '--bed', 'targets.bed', '--out', out, ...flags];
  expect(await varya(args, { home: scratch(), cwd: folder })).toMatchObject({ exitCode: 0 });
  return { folder, results: join(out, sample) };
}

describe.runIf(hasSharedData)('varya run on real reads', () => {
  it.runIf(findProgram('python3'))('reaches a pooled F1 of 0.98 for SNVs and 0.94 for indels', async () => {
    const scores = [];
    for (const [name, sample] of [
      ['hg002_chr20_a', 'HG002'],
      ['na12878_chr20_10m', 'NA12878'],
    ]) {
      const { folder, results } = await runCase(name, sample);
      scores.push(
        JSON.parse(
          (await execa('python3', [join(SHARED, 'tools/score'), join(results, 'variants.vcf.gz'), folder]))
            .stdout,
        ),
      );
    }
    const f1 = (kind) => {
      const [tp, fp, fn] = ['tp', 'fp', 'fn'].map((count) =>
        scores.reduce((sum, score) => sum + score[kind][count], 0),
      );
      return (2 * tp) / (2 * tp + fp + fn);
    };
    expect(f1('snv')).toBeGreaterThanOrEqual(0.98);
    expect(f1('indel')).toBeGreaterThanOrEqual(0.94);
  });

  it.runIf(findProgram('pdftotext'))(
    "names BRCA1 and ClinVar's significance in the TSV and the PDF",
    async () => {
      const { results } = await runCase(
        'na12878_brca1_grch38',
        'NA12878',
        '--genes',
        'genes.gff3',
        '--clinvar',
        'clinvar.vcf.gz',
      );
      expect(readFileSync(join(results, 'variants.tsv'), 'utf8')).toMatch(
        /\tBRCA1\t.*\tp\.Pro871Leu\t.*\tBenign\t/,
      );
      const { stdout } = await execa('pdftotext', ['-raw', join(results, 'report.pdf'), '-']);
      expect(stdout).toMatch(/BRCA1[^]{0,80}p\.Pro871Leu[^]{0,120}Benign/);
      expect(stdout).toContain('Draft.');
    },
  );
});
