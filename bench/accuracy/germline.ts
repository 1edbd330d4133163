import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import {
  besideBaselines,
  callsIn,
  readCase,
  score,
  TEST_DATA,
  type Row,
  type Score,
  type Workspace,
} from './workspace.js';

const bothF1 = ({ snv, indel }: Score) => `${snv.f1?.toFixed(4)}, ${indel.f1?.toFixed(4)}`;

export async function simulatedGermline(workspace: Workspace): Promise<Row[]> {
  const folder = workspace.folder('hg002_simulated');
  await execa(join(TEST_DATA, 'tools/simulate'), [
    readCase('hg002_simulated'),
    folder,
    '--seed',
    String(workspace.seed),
  ]);
  const { vcf } = await workspace.analyse(folder);
  const standard = await score(vcf, folder, '--genotype');
  const withBwa = await score(
    (await workspace.analyse(folder, { profile: 'bwa' })).vcf,
    folder,
    '--genotype',
  );
  const [atTwo, atOne] = [
    await callsIn(vcf),
    await callsIn((await workspace.analyse(folder, { threads: 1 })).vcf),
  ];
  const isSame = isDeepStrictEqual(atOne, atTwo);
  return [
    {
      work: '`hg002_simulated` with genotypes: F1 of SNVs, indels',
      target: '≥ 0.997, 0.975',
      result: bothF1(standard),
      baselines: besideBaselines((await workspace.baselineScores(folder, '--genotype')).map(bothF1)),
      isMet: standard.snv.f1! >= 0.997 && standard.indel.f1! >= 0.975,
    },
    { work: 'The same with `--profile bwa`', target: '', result: bothF1(withBwa), isMet: null },
    {
      work: 'The same at 1 and 2 threads',
      target: 'The same variants',
      result: isSame
        ? `All ${atOne.length} calls equal in every field`
        : `${atOne.length} and ${atTwo.length} calls, not equal`,
      isMet: isSame,
    },
  ];
}

export async function realGermline(workspace: Workspace): Promise<Row[]> {
  const scores: Score[][] = [];
  for (const folder of ['hg002_chr20_a', 'na12878_chr20_10m'].map(readCase))
    scores.push([
      await score((await workspace.analyse(folder)).vcf, folder),
      ...(await workspace.baselineScores(folder)),
    ]);
  const total = (pipeline: number, kind: 'fp' | 'fn') =>
    scores.reduce((sum, each) => sum + each[pipeline]!.snv[kind] + each[pipeline]!.indel[kind], 0);
  const text = (pipeline: number) => `${total(pipeline, 'fp')} + ${total(pipeline, 'fn')}`;
  return [
    {
      work: 'Real reads of `hg002_chr20_a` and `na12878_chr20_10m`: false + missed calls',
      target: '≤ 12 in all',
      result: text(0),
      baselines: besideBaselines([text(1), text(2)]),
      isMet: total(0, 'fp') + total(0, 'fn') <= 12,
    },
  ];
}
