import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/core/node/package.js';
import { connectLocal } from '../../src/core/node/local-server.js';
import { rememberedSha256 } from '../../src/core/node/checksum.js';
import { readServerRecord } from '../../src/core/node/server-record.js';
import type { VaryaClient } from '../../src/core/sdk/client.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { registeredNames } from '../../src/pipeline/references/store.js';
import { ensurePopulation, inFolder } from './population.js';

export const VARYA = [process.execPath, join(PACKAGE_ROOT, 'bin/varya.js')];

/** The built server, in a process of its own, on a home with the synthetic reference. */
export interface Laboratory {
  home: string;
  client: VaryaClient;
  pid: number;
  close(): Promise<void>;
}

export async function openLaboratory(name: string): Promise<Laboratory> {
  await ensurePopulation();
  const home = inFolder(name);
  if ((await registeredNames(home)).length === 0)
    await addReference(home, 'synthetic', {
      fasta: inFolder('genome.fa'),
      sources: [
        { kind: 'genes', path: inFolder('genes.gff3') },
        { kind: 'clinvar', path: inFolder('classes.vcf.gz') },
        { kind: 'gnomad_genomes', path: inFolder('gnomad.vcf.gz') },
        { kind: 'gnomad_exomes', path: inFolder('gnomad.vcf.gz') },
      ],
    });
  return openHome(home);
}

export async function openHome(home: string): Promise<Laboratory> {
  const { client, close } = await connectLocal(home, { language: 'en' });
  return { home, client, close, pid: (await readServerRecord(home))?.pid ?? 0 };
}

export async function projectNamed({ client: { api } }: Laboratory, name: string): Promise<number> {
  return ((await api.projects.list({ search: name })).results[0] ?? (await api.projects.create({ name }))).id;
}

/** Imports a generated VCF, unless the sample already has a result. */
export async function importedSample(
  laboratory: Laboratory,
  project_id: number,
  file: string,
  name = file,
): Promise<number> {
  const { client, home } = laboratory;
  const path = inFolder(`${file}.vcf.gz`);
  const link = async () =>
    (await client.api.files.link({ path, sha256: await rememberedSha256(path, home) })).id;
  const { id, result } =
    (await client.api.samples.list({ project_id, name })).results[0] ??
    (await client.api.samples.create({ project_id, name, imported: { file_id: await link() } }));
  if (result) return id;
  const ended = await waitForTask(
    client,
    (await client.api.analyses.start({ id, idempotency_key: randomUUID() })).task,
  );
  if (ended.error) throw new Error(ended.error.detail);
  return id;
}
