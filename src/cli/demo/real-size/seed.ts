import { join } from 'node:path';
import { DEMO_EXOME_REFERENCE } from '../../../core/analysis/reference.js';
import type { MutationDatabase } from '../../../core/contract/mutations.js';
import type { Panel } from '../../../core/contract/panels.js';
import type { Project } from '../../../core/contract/projects.js';
import { fileBytes } from '../../../core/node/files.js';
import type { Api, VaryaClient } from '../../../core/sdk/client.js';
import type { DemoExome, ExomeVariant } from '../../../pipeline/demo/exome/generate.js';
import { ensureNamed } from '../laboratory.js';
import { awaitAnalyses, demoUserClient, type SeededDemo, type SeedOptions } from '../seed.js';
import {
  attachTable,
  ensurePatients,
  ensureTrio,
  signAsNegative,
  startAnalyses,
  type Trio,
} from './cases.js';
import { fillAdministration, fillExports, fillPackages, fillUserLists } from './lists.js';

export interface RealSizeDemo {
  /** It belongs to the demo's `user`. */
  project: Project;
  trio: Trio;
  /** In the child. `maternal` and `paternal` are a compound heterozygote. */
  planted: Omit<DemoExome['planted'], 'shared'>;
  /** Every analysed sample of the project carries it. */
  shared: ExomeVariant;
  database: MutationDatabase;
}

const PROJECT = 'Exomes (synthetic data)';
/** Made last, so that it tells a finished start from one that was cut short. */
const LAST_PRESET = 'Synthetic: moderate impact or more';

async function generateInputs(home: string, signal?: AbortSignal) {
  const [{ generateExome }, { generateDemo }, { addReference }] = await Promise.all([
    import('../../../pipeline/demo/exome/generate.js'),
    import('../../../pipeline/demo/generate.js'),
    import('../../../pipeline/references/add.js'),
  ]);
  const folder = join(home, 'demo/inputs');
  const exome = await generateExome(folder, signal);
  const { paths } = exome;
  const sources = [
    { kind: 'genes', path: paths.genes },
    { kind: 'clinvar', path: paths.clinvar },
    { kind: 'gnomad_genomes', path: paths.gnomad },
    { kind: 'hpo', path: paths.genePhenotypes },
    { kind: 'hpo_terms', path: paths.ontology },
  ] as const;
  await addReference(home, DEMO_EXOME_REFERENCE, { fasta: paths.fasta, sources: [...sources] }, signal);
  return { exome, smallBed: (await generateDemo(folder)).bed };
}

function ensurePanel(owner: Api, bed: string): Promise<Panel> {
  return ensureNamed('Synthetic exome', owner.panels.list, async (name) => {
    const file = await fileBytes(bed);
    return owner.panels.create({
      name,
      slug: 'synthetic-exome',
      BEDFile: (await owner.files.attach({ name: 'synthetic-exome.bed', kind: 'bed' }, { file })).id,
      research_type: 'Synthetic data: not a patient',
    });
  });
}

async function importMutations(api: Api, database: MutationDatabase, path: string): Promise<void> {
  const file = await attachTable(api, path);
  await api.mutations.commitImport({ id: database.id, file, build: database.genome_version });
}

/**
 * Adds a laboratory of real size to the small demo. A start that was cut short is taken up where it stopped, and after a
 * whole one a visitor's changes are left as they are.
 */
export async function seedRealSize(
  owner: VaryaClient,
  home: string,
  demo: SeededDemo,
  options: SeedOptions = {},
): Promise<RealSizeDemo> {
  const { exome, smallBed } = await generateInputs(home, options.signal);
  const userId = demo.project.owner.id;
  const client = await demoUserClient(owner, demo.password, userId);
  const { api } = client;
  const reference = { reference: DEMO_EXOME_REFERENCE };
  const database = await ensureNamed('Synthetic exome mutations', api.mutationDatabases.list, (name) =>
    api.mutationDatabases.create({ name, public: 1, reference }),
  );
  const project = await ensureNamed(PROJECT, api.projects.list, async (name) => {
    const panel = await ensurePanel(owner.api, exome.paths.bed);
    return api.projects.create({ name, panel: panel.id, categories: [database.id], ai: false, reference });
  });
  const topUp = { amount: 100_000, comment: 'Synthetic money', idempotency_key: `demo-real-size-${userId}` };
  await owner.api.billing.topUp({ ...topUp, id: userId });
  const trio = await ensureTrio(client, project, exome);
  const tasks = await startAnalyses(api, Object.values(trio));

  if ((await api.presets.list()).results.some(({ name }) => name === LAST_PRESET)) {
    await awaitAnalyses(client, new Map(tasks), options);
  } else {
    const screened = await ensurePatients(client, project, exome);
    tasks.push(...(await startAnalyses(api, screened)));
    const signed = screened[0]!;
    // In this order, the lists fill while the analyses run.
    const steps = [
      () => importMutations(api, database, exome.paths.mutations),
      () => fillUserLists(api, project),
      async () => demo.emails.admin && fillAdministration(owner.api, demo, smallBed),
      () => fillPackages(owner.api, userId),
      () => awaitAnalyses(client, new Map(tasks), options),
      () => fillExports(api, signed.id),
      () => signAsNegative(api, signed.id),
      // Each of these raises an alert on the signed report.
      () => importMutations(api, database, exome.paths.reclassified),
      () =>
        api.presets.create({
          name: LAST_PRESET,
          type_vc: 'germ',
          filter: 'impact >= MODERATE',
          public: true,
        }),
    ];
    for (const step of steps) {
      options.signal?.throwIfAborted();
      await step();
    }
  }

  const { shared, ...planted } = exome.planted;
  const seeded = {
    project: await api.projects.get({ id: project.id }),
    trio: await ensureTrio(client, project, exome),
    planted,
    shared,
    database: await api.mutationDatabases.get({ id: database.id }),
  };
  await api.accounts.logout();
  return seeded;
}
