import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { VaryaError } from '../core/errors.js';
import { ApiError } from '../core/sdk/errors.js';
import { variantKey } from '../core/variants/variant.js';
import { listFastqs, planSamples } from './batch/inputs.js';
import { runBatch } from './batch/run-batch.js';
import type { Connected } from './connect.js';
import { variantLines } from './output/variant-table.js';

const PROJECT = 'Demo (synthetic data)';
const EMAIL = 'demo@example.org';
const COLUMNS = ['gene', 'cdna', 'protein', 'func', 'hz', 'clinvar_CLNSIG'];

export interface DemoOutcome {
  login: { email: string; password: string };
  reports: string[];
}

/** An account that sees only the demo. Unlike an administrator's, its password can be shown on every start. */
async function demoLogin(
  { api }: Connected,
  folder: string,
  projectId: number,
): Promise<DemoOutcome['login']> {
  const path = join(folder, 'password.txt');
  const password = await readFile(path, 'utf8').catch(() => randomBytes(6).toString('hex'));
  await writeFile(path, password, { mode: 0o600 });
  await api.users.create({ email: EMAIL, password, first_name: 'Demo' }).catch((error: unknown) => {
    const existsAlready = error instanceof ApiError && 'email' in error.fields;
    if (!existsAlready) throw error;
  });
  await api.projects.share({ id: projectId, emails: [EMAIL] });
  return { email: EMAIL, password };
}

/** Generates synthetic reads, analyses them as `varya run` does, and says what was found. */
export async function runDemo(connected: Connected, tell: (line: string) => void): Promise<DemoOutcome> {
  const { t, api, language } = connected;
  const folder = join(connected.home, 'demo');
  const { generateDemo } = await import('../pipeline/demo/generate.js');
  connected.say(t('commands/serve:demoStart'));
  const { fasta, genes, clinvar, bed, samples } = await generateDemo(join(folder, 'inputs'));
  const items = planSamples(connected, await listFastqs(samples.flatMap(({ fastq }) => fastq)));
  const options = {
    project: PROJECT,
    reference: fasta,
    genes,
    clinvar,
    bed,
    out: join(folder, 'results'),
    replace: true,
  };
  const { project } = await runBatch(connected, items, options);

  const reports: string[] = [];
  for (const { name, sample, failure, folder: results = '' } of items) {
    if (failure || !sample)
      throw new VaryaError('commands/serve:demoFailed', { name, reason: failure ?? '' });
    const { results: rows } = await api.variants.list({ sample_id: sample.id, ordering: ['-impact'] });
    const planted = samples.find((planned) => planned.name === name)?.planted ?? [];
    const found = planted.filter((variant) => rows.some(({ id }) => id === variantKey(variant))).length;
    const notable = rows.filter(({ impact }) => impact === 'HIGH' || impact === 'MODERATE');
    const report = join(results, 'report.pdf');
    reports.push(report);
    tell(
      `\n${t('commands/serve:demoFound', { name, found, planted: planted.length, called: sample.variants_count ?? 0 })}`,
    );
    for (const line of [
      ...variantLines(notable, COLUMNS, language),
      t('commands/serve:demoReport', { report }),
    ])
      tell(`  ${line}`);
  }
  const login = await demoLogin(connected, folder, project.id);
  tell(`\n${t('commands/serve:demoLogin', login)}`);
  return { login, reports };
}
