import { join } from 'node:path';
import { formatVariant } from '../../core/format/variant-cell.js';
import { variantKey, hasPlace } from '../../core/variants/variant.js';
import { showTask } from '../batch/analyses.js';
import { writeResultFolder } from '../batch/result-folder.js';
import type { Connected } from '../connect.js';
import { withProgress } from '../output/progress.js';
import { variantLines } from '../output/variant-table.js';
import { DEMO_EMAILS } from './laboratory.js';
import { seedRealSize, type RealSizeDemo } from './real-size/seed.js';
import { seedDemo, type SeededDemo, type SeededSample, type SeedOptions } from './seed.js';
import { seedSeries } from './series.js';

const COLUMNS = ['gene', 'cdna', 'protein', 'func', 'hz', 'clinvar_CLNSIG'];

export interface DemoOutcome {
  login: { email: string; password: string };
  /** By role. They share the password. */
  emails: SeededDemo['emails'];
  reports: string[];
}

async function describeSample({ api, t, language }: Connected, sample: SeededSample, isInFull: boolean) {
  const { results: rows } = await api.variants.list({ sample_id: sample.id, ordering: ['-impact'] });
  const summary = t('commands/serve:demoFound', {
    name: sample.name,
    found: sample.planted.filter((variant) => rows.some(({ id }) => id === variantKey(variant))).length,
    planted: sample.planted.length,
    called: rows.filter(hasPlace).length,
    verdict: t(`qc:verdict.${sample.qc?.verdict ?? 'warn'}`),
  });
  const events = rows.filter(({ kind, filter }) => kind === 'structural' && filter === 'PASS');
  const eventLines = events.map((row) => `  ${t('commands/serve:demoEvent', { name: formatVariant(row) })}`);
  const notable = rows.filter(({ impact }) => impact === 'HIGH' || impact === 'MODERATE');
  return [
    summary,
    ...eventLines,
    ...(isInFull ? variantLines(notable, COLUMNS, language).map((line) => `  ${line}`) : []),
  ];
}

function addRealSize(connected: Connected, demo: SeededDemo): Promise<RealSizeDemo> {
  const { t, client, home, signal } = connected;
  connected.say(t('commands/serve:demoLargeStart'));
  return withProgress(connected, (progress) =>
    seedRealSize(client, home, demo, {
      signal,
      onTask: (name, task) => showTask(connected, progress, name, task),
    }),
  );
}

/** Generates synthetic reads, has the server analyse them, and says what was found. */
export async function runDemo(
  connected: Connected,
  tell: (line: string) => void,
  isRealSize = false,
): Promise<DemoOutcome> {
  const { t, client, home, signal } = connected;
  connected.say(t('commands/serve:demoStart'));
  const demo = await withProgress(connected, async (progress) => {
    const options: SeedOptions = {
      signal,
      onTask: (name, task) => showTask(connected, progress, name, task),
    };
    const seeded = await seedDemo(client, home, options);
    await seedSeries(client, home, seeded, options);
    return seeded;
  });
  const { samples, password, emails } = demo;
  const large = isRealSize ? await addRealSize(connected, demo) : undefined;
  const out = join(home, 'demo/results');
  const reports: string[] = [];
  tell('');
  for (const sample of Object.values(samples).filter(({ result }) => result)) {
    const folder = await writeResultFolder(connected, sample, { out, replace: true, keepCurrent: true });
    reports.push(join(folder, 'report.pdf'));
    for (const line of await describeSample(connected, sample, sample === samples.child)) tell(line);
  }
  const login = { email: DEMO_EMAILS.user, password };
  const others = Object.values(emails).filter((email) => email !== login.email);
  tell(t('commands/serve:demoReport', { report: join(out, samples.child.name, 'report.pdf') }));
  if (large)
    tell(
      t('commands/serve:demoLarge', {
        project: large.project.name,
        samples: large.project.samples_count,
        child: large.trio.child.name,
        variants: large.trio.child.variants_count ?? 0,
      }),
    );
  tell(`\n${t('commands/serve:demoLogin', login)}`);
  tell(t('commands/serve:demoRoles', { emails: others.join(', ') }));
  return { login, emails, reports };
}
