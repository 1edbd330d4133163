import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { execa } from 'execa';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import type { Qc } from '../../src/core/analysis/qc.js';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import type { Call } from '../../src/core/variants/variant.js';
import { readCalls } from '../../src/genomics/formats/vcf/calls.js';
import { analyse } from '../../src/pipeline/analyse.js';
import { RESULT_FILES } from '../../src/pipeline/job.js';
import { contextIn, jobOf, type JobRecipe } from '../../tests/support/jobs.js';

export const TEST_DATA = resolve(process.env.VARYA_TEST_DATA ?? join(PACKAGE_ROOT, '../shared'));

export const readCase = (name: string): string => join(TEST_DATA, 'data/reads', name);

/** One line of the table. */
export interface Row {
  work: string;
  target: string;
  result: string;
  baselines?: string;
  /** Null for a line that has no target. */
  isMet: boolean | null;
}

export interface Counts {
  tp: number;
  fp: number;
  fn: number;
  f1: number | null;
}
export type Score = Record<'snv' | 'indel', Counts>;

export const BASELINES = ['freebayes', 'bcftools'] as const;

export async function score(vcf: string, folder: string, ...options: string[]): Promise<Score> {
  return JSON.parse((await execa(join(TEST_DATA, 'tools/score'), [vcf, folder, ...options])).stdout) as Score;
}

export async function callsIn(vcf: string): Promise<Call[]> {
  const calls: Call[] = [];
  for await (const batch of readCalls({ path: vcf, name: basename(vcf) })) calls.push(...batch);
  return calls;
}

export const passing = (calls: Call[]): Call[] => calls.filter(({ filter }) => filter === 'PASS');

/** A scratch folder in which cases are made and analysed. A case is a folder laid out as the test data's are. */
export class Workspace {
  constructor(
    private readonly root: string,
    /** For everything simulated. */
    readonly seed: number,
  ) {}

  folder(name: string): string {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  async analyse(folder: string, choices: Partial<JobRecipe> = {}): Promise<{ vcf: string; qc: Qc }> {
    const [R1, R2] = ['_R1.fastq.gz', '_R2.fastq.gz'].map((ending) =>
      join(folder, readdirSync(folder).find((name) => name.endsWith(ending)) ?? ending),
    );
    const primers = join(folder, 'primers.bed');
    const job = await jobOf({
      fasta: join(folder, 'ref.fa'),
      bed: join(folder, 'targets.bed'),
      primers: existsSync(primers) ? primers : undefined,
      reads: [{ R1, R2 }],
      threads: 2,
      ...choices,
    });
    const context = contextIn(this.folder('home'));
    const { qc } = await analyse(job, context);
    rmSync(context.scratchFolder, { recursive: true });
    return { vcf: join(context.resultFolder, RESULT_FILES.calls), qc };
  }

  /** The scores of the conventional scripts, in the order of BASELINES. */
  async baselineScores(folder: string, ...options: string[]): Promise<Score[]> {
    const scores: Score[] = [];
    for (const caller of BASELINES) {
      const out = this.folder(`baseline-${basename(folder)}-${caller}`);
      const env = { THREADS: '2', PATH: `${process.env.PATH}:${launcherFolder()}` };
      await execa(readCase('baseline'), [folder, out, caller], { env });
      scores.push(await score(join(out, 'calls.vcf.gz'), folder, ...options));
      rmSync(out, { recursive: true });
    }
    return scores;
  }
}

export const besideBaselines = (texts: string[]): string =>
  texts.map((text, at) => `${BASELINES[at]} ${text}`).join('; ');
