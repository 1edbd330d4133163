// The large project's samples.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { Project } from '../../../core/contract/projects.js';
import type { Sample } from '../../../core/contract/samples.js';
import { fileBytes, fileSource } from '../../../core/node/files.js';
import type { Api, VaryaClient } from '../../../core/sdk/client.js';
import { allPages } from '../../../core/sdk/lookups.js';
import { Uploader } from '../../../core/sdk/upload/uploader.js';
import type { DemoExome } from '../../../pipeline/demo/exome/generate.js';
import type { TrioPart } from '../../../pipeline/demo/exome/plan.js';

export type Trio = Record<TrioPart, Sample>;

export async function attachTable(api: Api, path: string): Promise<number> {
  return (await api.files.attach({ name: basename(path), kind: 'table' }, { file: await fileBytes(path) }))
    .id;
}

async function uploadCalls(client: VaryaClient, path: string): Promise<number> {
  return (await new Uploader(client).upload(await fileSource(path), { purpose: 'import' })).id;
}

export async function ensureTrio(client: VaryaClient, project: Project, exome: DemoExome): Promise<Trio> {
  const { api } = client;
  let upload: Promise<number> | undefined;
  const ensure = async (part: TrioPart, referral: Partial<Parameters<Api['samples']['create']>[0]>) => {
    const name = exome.trioNames[part];
    const [earlier] = (await api.samples.list({ project_id: project.id, name })).results;
    if (earlier) return earlier;
    const imported = { file_id: await (upload ??= uploadCalls(client, exome.paths.trio)), column: name };
    return api.samples.create({
      ...referral,
      project_id: project.id,
      name,
      imported,
      material: 'Synthetic blood',
    });
  };
  const mother = await ensure('mother', {
    full_name: 'Synthetic Exome Mother',
    gender: 'female',
    year_of_birth: 1990,
    affected: false,
  });
  const father = await ensure('father', {
    full_name: 'Synthetic Exome Father',
    gender: 'male',
    year_of_birth: 1987,
    affected: false,
  });
  const child = await ensure('child', {
    full_name: 'Synthetic Exome Child',
    gender: 'female',
    year_of_birth: 2020,
    affected: true,
    phenotypes: exome.childSigns,
    mother_id: mother.id,
    father_id: father.id,
  });
  return { child, mother, father };
}

/** Imports the patients, gives the first of them their calls, and returns those. The rest await their reads. */
export async function ensurePatients(
  client: VaryaClient,
  project: Project,
  exome: DemoExome,
): Promise<Sample[]> {
  const { api } = client;
  // A second import finds its samples by name, and adds none.
  await api.sampleImport.commit({
    file: await attachTable(api, exome.paths.patients),
    project_id: project.id,
  });
  const screened: Sample[] = [];
  for (const sample of await allPages((page) =>
    api.samples.list({ ...page, project_id: project.id, ordering: 'name' }),
  )) {
    const path = exome.screened[sample.name];
    if (!path) continue;
    if (!sample.imported)
      await api.samples.update({ id: sample.id, imported: { file_id: await uploadCalls(client, path) } });
    screened.push(sample);
  }
  return screened;
}

/** Of those that have no result. Gives each sample's name by its task's id. */
export async function startAnalyses(api: Api, samples: Sample[]): Promise<[number, string][]> {
  const tasks: [number, string][] = [];
  for (const { id, name } of samples.filter(({ result }) => !result)) {
    const { task } = await api.analyses.start({ id, threads: 1, idempotency_key: randomUUID() });
    tasks.push([task.id, name]);
  }
  return tasks;
}

export async function signAsNegative(api: Api, id: number): Promise<void> {
  if ((await api.reports.versions({ id })).count > 0) return;
  await api.reports.edit({ id, conclusion: 'Synthetic data. No variant explains a disease.' });
  const { digest, points } = await api.reports.check({ id, status: 'negative' });
  const answers = points
    .filter(({ is_open }) => is_open)
    .map((point) => ({ point: point.id, reason: 'Synthetic data: nothing to follow up.' }));
  await api.reports.close({ id, status: 'negative', seen: digest, answers });
}
