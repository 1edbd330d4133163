import { randomBytes, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEMO_REFERENCE } from '../../core/analysis/reference.js';
import type { Role } from '../../core/contract/endpoint.js';
import { hasEnded, type Task } from '../../core/contract/jobs.js';
import type { Project } from '../../core/contract/projects.js';
import type { Sample } from '../../core/contract/samples.js';
import { VaryaError } from '../../core/errors.js';
import { sha256OfFile } from '../../core/node/checksum.js';
import { fileSource } from '../../core/node/files.js';
import { nodeTransport } from '../../core/node/transport.js';
import { VaryaClient, type Api } from '../../core/sdk/client.js';
import { awaitCopyNumberTasks } from '../../core/sdk/copy-number.js';
import { watchTasks } from '../../core/sdk/polling.js';
import { Uploader } from '../../core/sdk/upload/uploader.js';
import type { DemoCases } from '../../pipeline/demo/cases.js';
import type { DemoSample } from '../../pipeline/demo/generate.js';
import { raiseAlert, seedMutations, seedReviewAids } from './knowledge.js';
import { DEMO_EMAILS, ensureNamed, seedAccounts, seedPanel, seedTemplate } from './laboratory.js';

export const DEMO_PROJECT = 'Demo (synthetic data)';

/** `signed` is closed with a report, `shallow` fails its QC, and `unanalysed` has only its files. */
export type DemoPart = 'mother' | 'father' | 'signed' | keyof DemoCases['samples'];
export type SeededSample = Sample & Pick<DemoSample, 'planted'>;

export interface SeededDemo {
  /** Of every account. */
  password: string;
  /** A server that has accounts of its own gets no demo staff. */
  emails: Partial<Record<Role, string>>;
  /** It belongs to the `user` account. */
  project: Project;
  samples: Record<DemoPart, SeededSample>;
}

export interface SeedOptions {
  signal?: AbortSignal;
  /** Told of each change in a sample's analysis. */
  onTask?(name: string, task: Task): void;
}

type Referral = Partial<Parameters<Api['samples']['update']>[0]>;

const syndrome = { phenotypes: ['Synthetic syndrome'], diagnosis: 'Synthetic syndrome' };
const REFERRALS: Record<DemoPart, Referral> = {
  mother: { full_name: 'Synthetic Mother', year_of_birth: 1988, affected: false },
  father: { full_name: 'Synthetic Father', year_of_birth: 1985, affected: false },
  signed: { full_name: 'Synthetic Adult', year_of_birth: 1972, phenotypes: ['Synthetic screening'] },
  child: { full_name: 'Synthetic Child', year_of_birth: 2019, affected: true, ...syndrome },
  tumour: {
    full_name: 'Synthetic Patient',
    year_of_birth: 1960,
    type_vc: 'somat',
    material: 'Synthetic tumour',
    tumour_type: 'Synthetic carcinoma',
  },
  shallow: { full_name: 'Synthetic Newborn', year_of_birth: 2025, ...syndrome },
  deletion: { full_name: 'Synthetic Teenager', year_of_birth: 2011, ...syndrome },
  unanalysed: { full_name: 'Synthetic Newcomer', year_of_birth: 1999 },
};

async function keptPassword(folder: string): Promise<string> {
  const path = join(folder, 'password.txt');
  const password = await readFile(path, 'utf8').catch(() => randomBytes(6).toString('hex'));
  await writeFile(path, password, { mode: 0o600 });
  return password;
}

async function generateInputs(home: string, signal?: AbortSignal) {
  const [{ generateDemo }, { generateCases }, { generateKnowledge }, { addReference }] = await Promise.all([
    import('../../pipeline/demo/generate.js'),
    import('../../pipeline/demo/cases.js'),
    import('../../pipeline/demo/knowledge.js'),
    import('../../pipeline/references/add.js'),
  ]);
  const demo = await generateDemo(join(home, 'demo/inputs'));
  const cases = await generateCases(join(home, 'demo/inputs'));
  const sources = [
    { kind: 'genes', path: demo.genes },
    { kind: 'clinvar', path: demo.clinvar },
    { kind: 'gnomad_genomes', path: cases.gnomad },
    ...(await generateKnowledge(join(home, 'demo/inputs'), demo)),
  ] as const;
  await addReference(home, DEMO_REFERENCE, { fasta: demo.fasta, sources: [...sources] }, signal);
  const [mother, father, signed] = demo.samples as [DemoSample, DemoSample, DemoSample];
  return { ...demo, truth: cases.truth, plans: { mother, father, signed, ...cases.samples } };
}

async function addSample(
  client: VaryaClient,
  project: Project,
  part: DemoPart,
  plan: DemoSample,
): Promise<Sample> {
  const uploader = new Uploader(client);
  const files = await Promise.all(plan.fastq.map(async (path) => uploader.upload(await fileSource(path))));
  return client.api.samples.create({
    lpu: 'Synthetic clinic',
    doctor: 'Dr Synthetic',
    material: 'Synthetic blood',
    ...REFERRALS[part],
    project_id: project.id,
    name: plan.name,
    gender: plan.sex,
    run: 'SYNTHETIC-RUN',
    file_ids: files.map(({ id }) => id),
  });
}

/** What follows the analyses: a signed report, an export, a prepaid package, a template and a validation. */
async function seedAftermath(owner: Api, user: Api, { project, samples }: SeededDemo, truthPath: string) {
  const { id } = samples.signed;
  const userId = project.owner.id;
  await seedReviewAids(user, project);
  // Switched on only now, so that the other samples are left for the visitor to review.
  await user.projects.update({ id: project.id, ai: true });
  for (const sample of [samples.child, samples.tumour].filter(({ status }) => status === 'open'))
    await user.interpretation.run({ id: sample.id });
  await user.reports.edit({ id, conclusion: 'Synthetic data. No variant explains a disease.' });
  const { points } = await user.reports.check({ id, status: 'negative' });
  const answers = points
    .filter(({ kind }) => kind === 'copy_number')
    .map((point) => ({ point: point.id, reason: 'Synthetic data.' }));
  await user.reports.close({ id, status: 'negative', answers });
  await raiseAlert(user, samples.signed);
  await user.exports.create({ content: 'variants', project_ids: [project.id] });
  const discarded = await user.projects.create({
    name: 'Synthetic mistake',
    reference: { reference: DEMO_REFERENCE },
  });
  await user.trash.deleteProjects({ ids: [discarded.id] });
  const product = { title: 'Synthetic package', total: 2, idempotency_key: `demo-package-${userId}` };
  await owner.billing.grantProduct({ ...product, id: userId });
  await seedTemplate(owner);
  const truth = await owner.files.link({ path: truthPath, sha256: await sha256OfFile(truthPath) });
  await owner.validations.create({
    sample: samples.mother.id,
    testing_type: 'germ',
    image_id_germ: 'standard',
    truth: truth.id,
    public: true,
    comment: 'Against the planted variants',
  });
}

/** Logged in as the demo's `user`. */
export async function demoUserClient(owner: VaryaClient, password: string, id: number): Promise<VaryaClient> {
  const client = new VaryaClient({
    server: owner.server,
    language: owner.language,
    transport: nodeTransport,
  });
  await client.login(DEMO_EMAILS.user, password).catch(
    // A visitor may have changed the password.
    async () => client.session.begin(await owner.api.accounts.loginAs({ id })),
  );
  return client;
}

/** `tasks` has each sample's name by its task's id. */
export async function awaitAnalyses(
  client: VaryaClient,
  tasks: Map<number, string>,
  options: SeedOptions,
): Promise<void> {
  for await (const task of watchTasks(client, [...tasks.keys()], options.signal)) {
    const name = tasks.get(task.id) ?? '';
    options.onTask?.(name, task);
    if (hasEnded(task) && task.error)
      throw new VaryaError('commands/serve:demoFailed', { name, reason: task.error.detail });
  }
}

/**
 * Fills a server with generated data, so that every screen has something to show. `owner` is the client of the
 * home's owner. What is there already, a visitor's changes included, is left as it is.
 */
export async function seedDemo(
  owner: VaryaClient,
  home: string,
  options: SeedOptions = {},
): Promise<SeededDemo> {
  const { bed, truth, plans } = await generateInputs(home, options.signal);
  const password = await keptPassword(join(home, 'demo'));
  const accounts = await seedAccounts(owner.api, password);
  const client = await demoUserClient(owner, password, accounts[0]!.id);
  const { api } = client;

  const project = await ensureNamed(DEMO_PROJECT, api.projects.list, async (name) => {
    const panel = await seedPanel(owner.api, bed);
    const database = await seedMutations(
      api,
      Object.values(plans).flatMap(({ planted }) => planted),
    );
    const reference = { reference: DEMO_REFERENCE };
    return api.projects.create({ name, panel: panel.id, categories: [database.id], ai: false, reference });
  });
  const listSamples = async () =>
    (await api.samples.list({ project_id: project.id, page_size: 1000 })).results;
  const earlier = await listSamples();
  const parts = Object.entries(plans) as [DemoPart, DemoSample][];
  const ids = new Map<DemoPart, number>();
  const tasks = new Map<number, string>();
  for (const [part, plan] of parts) {
    options.signal?.throwIfAborted();
    const sample =
      earlier.find(({ name }) => name === plan.name) ?? (await addSample(client, project, part, plan));
    ids.set(part, sample.id);
    // Before the analysis, so that relatives are never taken for each other's references.
    if (part === 'child' && !sample.result)
      await api.samples.update({ id: sample.id, father_id: ids.get('father'), mother_id: ids.get('mother') });
    if (sample.result || part === 'unanalysed') continue;
    const { task } = await api.analyses.start({ id: sample.id, threads: 1, idempotency_key: randomUUID() });
    tasks.set(task.id, plan.name);
  }
  await awaitAnalyses(client, tasks, options);
  for await (const { error, sample_id } of awaitCopyNumberTasks(client, [...ids.values()], options.signal))
    if (error)
      throw new VaryaError('commands/serve:demoFailed', { name: String(sample_id), reason: error.detail });

  const describe = async (): Promise<SeededDemo> => {
    const saved = await listSamples();
    const samples = parts.map(([part, { planted }]) => [
      part,
      { ...saved.find(({ id }) => id === ids.get(part)), planted },
    ]);
    return {
      password,
      emails: Object.fromEntries(accounts.map(({ role, email }) => [role, email])),
      project: await api.projects.get({ id: project.id }),
      samples: Object.fromEntries(samples) as SeededDemo['samples'],
    };
  };
  if ((await api.reports.versions({ id: ids.get('signed')! })).count === 0)
    await seedAftermath(owner.api, api, await describe(), truth);
  const seeded = await describe();
  await api.accounts.logout();
  return seeded;
}
