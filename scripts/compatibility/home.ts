// Makes a small home, and notes what its server answered. A later version must answer the same from the same files.
import { createHash } from 'node:crypto';
import { cp, mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { raiseAlert, seedMutations, seedReviewAids } from '../../src/cli/demo/knowledge.js';
import { DEMO_EMAILS, seedAccounts, seedPanel, seedTemplate } from '../../src/cli/demo/laboratory.js';
import { DEMO_REFERENCE } from '../../src/core/analysis/reference.js';
import { cacheFolder } from '../../src/core/node/folders.js';
import { createClient, fileSource } from '../../src/core/node/index.js';
import type { VaryaClient } from '../../src/core/sdk/client.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { Uploader } from '../../src/core/sdk/upload/uploader.js';
import { variantKey } from '../../src/core/variants/variant.js';
import { generateDemo, type Demo } from '../../src/pipeline/demo/generate.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { startServer } from '../../src/server/start.js';

/** Always the same, since a home holds absolute paths. */
const WORK = '/tmp/varya-release';
const PASSWORD = 'a synthetic password';

export interface RecordedHome {
  /** Where and when it was made. */
  path: string;
  created: string;
  login: { email: string; password: string; token: string };
  /** By path under `/api/`. A file's answer is its SHA-256. */
  answers: Record<string, unknown>;
}

export async function answerTo(server: string, token: string, path: string): Promise<unknown> {
  const headers = { authorization: `Bearer ${token}`, 'accept-language': 'en' };
  const reply = await fetch(`${server}/api/${path}`, { headers });
  if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
  if (reply.headers.get('content-type')?.includes('json')) return reply.json();
  return createHash('sha256')
    .update(Buffer.from(await reply.arrayBuffer()))
    .digest('hex');
}

async function registerReference(home: string, demo: Demo): Promise<void> {
  const inHome = (path: string) => join(home, 'references', DEMO_REFERENCE, basename(path));
  for (const path of [demo.fasta, demo.genes, demo.clinvar]) await cp(path, inHome(path));
  const sources = (['genes', 'clinvar'] as const).map((kind) => ({ kind, path: inHome(demo[kind]) }));
  await addReference(home, DEMO_REFERENCE, { fasta: inHome(demo.fasta), sources });
}

/** One paid case from reads to a signed report. Returns the paths that show what it stored. */
async function workCase(owner: VaryaClient, user: VaryaClient, demo: Demo): Promise<string[]> {
  const { api } = user;
  const { planted, readSets } = demo.samples[0]!;
  const panel = await seedPanel(owner.api, demo.bed);
  await seedTemplate(owner.api);
  const database = await seedMutations(api, planted);
  const reference = { reference: DEMO_REFERENCE };
  const project = await api.projects.create({
    name: 'Проект',
    panel: panel.id,
    categories: [database.id],
    reference,
  });
  await seedReviewAids(api, project);
  const send = async (path: string) => (await new Uploader(user).upload(await fileSource(path))).id;
  const file_ids = [await send(readSets[0]!.R1), await send(readSets[0]!.R2)];
  const referral = { full_name: 'Синтетический пациент', year_of_birth: 1988, run: 'RUN-1' };
  const { id } = await api.samples.create({ project_id: project.id, name: '007', file_ids, ...referral });
  await waitForTask(user, (await api.analyses.start({ id, idempotency_key: 'recorded-analysis' })).task);
  await api.interpretation.run({ id });
  await api.reports.edit({ id, conclusion: 'Synthetic data.' });
  await api.reports.close({ id, status: 'positive', qc_reason: 'One lane of two' });
  await raiseAlert(api, { id, planted });

  const ofSample = [
    ...['', 'qc/', 'coverage/exons/', 'interpretation/', 'report/versions/', 'report/?version=1'],
    ...['results/variants.vcf.gz/', `worksheet/?variant_id=${variantKey(planted[0]!)}`],
  ];
  return [
    ...ofSample.map((path) => `samples/samples/${id}/${path}`),
    `samples/variants-ch/?sample_id=${id}`,
    ...['mutations/', 'history/'].map((path) => `projects/categories/${database.id}/${path}`),
    ...['projects/', 'gene-lists/1/', 'filter-presets/', 'phenotypes/'].map((path) => `projects/${path}`),
    ...['samples/alerts/', 'files/files/', 'panels/panels/', 'billing/operations/', 'billing/plan-rates/'],
  ];
}

export async function recordHome(archive: string): Promise<RecordedHome> {
  const home = join(WORK, 'home');
  await rm(WORK, { recursive: true, force: true });
  await mkdir(home, { recursive: true, mode: 0o700 });
  // Provenance names the programs by path, which should not tell whose machine this is.
  await cp(join(cacheFolder(), 'bin'), join(WORK, 'cache/bin'), { recursive: true }).catch(() => undefined);
  process.env.VARYA_CACHE = join(WORK, 'cache');
  const demo = await generateDemo(join(WORK, 'inputs'));
  await registerReference(home, demo);

  const server = await startServer({ home, env: {} });
  const answers: RecordedHome['answers'] = {};
  const login = { email: DEMO_EMAILS.user, password: PASSWORD, token: '' };
  try {
    const owner = createClient({ server: server.url, token: server.services.presence.ownerToken });
    const user = createClient({ server: server.url, language: 'en' });
    await seedAccounts(owner.api, PASSWORD);
    await user.login(login.email, PASSWORD);
    login.token = (await user.api.apiTokens.create({ name: 'recorded' })).token;
    for (const path of await workCase(owner, user, demo))
      answers[path] = await answerTo(server.url, login.token, path);
  } finally {
    await server.close();
  }
  const anonymous = ['--owner=0', '--group=0', '--numeric-owner', '--sort=name'];
  await execa('tar', ['-czf', archive, ...anonymous, '-C', home, '.']);
  await rm(WORK, { recursive: true });
  return { path: home, created: new Date().toISOString(), login, answers };
}
