import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { DEMO_REFERENCE } from '../../core/analysis/reference.js';
import type { Project } from '../../core/contract/projects.js';
import { fileSource } from '../../core/node/files.js';
import type { VaryaClient } from '../../core/sdk/client.js';
import { Uploader } from '../../core/sdk/upload/uploader.js';
import type { DemoSeries, Specimen } from '../../pipeline/demo/series.js';
import { ensureNamed, seedTumourPanel } from './laboratory.js';
import { awaitAnalyses, demoUserClient, type SeededDemo, type SeedOptions } from './seed.js';

export const SERIES_PROJECT = 'Demo: a tumour over time (synthetic data)';

export interface SeededSeries {
  project: Project;
  ids: Record<Specimen, number>;
  inputs: DemoSeries;
}

const PATIENT = {
  patient_id: 'SYNTH-P',
  full_name: 'Synthetic Survivor',
  year_of_birth: 1966,
  gender: 'female',
} as const;

/** Adds a project with a pair and two later samples of its patient. What is there already is left as it is. */
export async function seedSeries(
  owner: VaryaClient,
  home: string,
  demo: SeededDemo,
  options: SeedOptions = {},
): Promise<SeededSeries> {
  const { generateSeries } = await import('../../pipeline/demo/series.js');
  const inputs = await generateSeries(join(home, 'demo/inputs'));
  const client = await demoUserClient(owner, demo.password, demo.project.owner.id);
  const { api } = client;
  const project = await ensureNamed(SERIES_PROJECT, api.projects.list, async (name) =>
    api.projects.create({
      name,
      panel: (await seedTumourPanel(owner.api, inputs.bed)).id,
      ai: false,
      reference: { reference: DEMO_REFERENCE },
    }),
  );
  const earlier = (await api.samples.list({ project_id: project.id })).results;
  const uploader = new Uploader(client);
  const ids = {} as SeededSeries['ids'];

  async function add(specimen: Specimen): Promise<number> {
    const { name, date, material, fastq } = inputs.samples[specimen];
    const files = await Promise.all(fastq.map(async (path) => uploader.upload(await fileSource(path))));
    const tumour = {
      type_vc: 'somat',
      normal_id: ids.blood,
      tumour_type: demo.samples.tumour.tumour_type,
    } as const;
    const request = {
      ...PATIENT,
      ...(specimen !== 'blood' && tumour),
      name,
      material,
      collection_date: date,
    };
    return (
      await api.samples.create({ ...request, project_id: project.id, file_ids: files.map(({ id }) => id) })
    ).id;
  }

  for (const group of [['blood'], ['tumour', 'remission', 'relapse']] as const) {
    const tasks = new Map<number, string>();
    for (const specimen of group) {
      const known = earlier.find(({ name }) => name === inputs.samples[specimen].name);
      const id = (ids[specimen] = known?.id ?? (await add(specimen)));
      if (known?.result) continue;
      const { task } = await api.analyses.start({ id, threads: 1, idempotency_key: randomUUID() });
      tasks.set(task.id, inputs.samples[specimen].name);
    }
    await awaitAnalyses(client, tasks, options);
  }
  if (!earlier.some(({ id, result }) => id === ids.tumour && result))
    for (const variant_id of inputs.somatic)
      await api.variants.decide({ id: ids.tumour, variant_id, in_report: true });
  await api.accounts.logout();
  return { project, ids, inputs };
}
