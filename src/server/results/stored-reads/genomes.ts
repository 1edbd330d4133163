// A CRAM is unreadable without the very FASTA that it was written against, and a site may replace, move or lose its own.
// So the storage holds one copy of each such FASTA, which goes into backups and reaches every server.
import { createWriteStream } from 'node:fs';
import { link } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { keptFasta } from '../../../pipeline/references/indexes.js';
import type { Json } from '../../platform/database/values.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { Services } from '../../platform/services.js';

export const GENOMES_PREFIX = 'genomes';

/** `sha256` is that of the FASTA as it was given. What is stored is its plain copy. */
export const genomeKey = (sha256: string): string => `${GENOMES_PREFIX}/${sha256}`;

export async function storeGenome(workplace: Workplace, sha256: string, fasta: string): Promise<void> {
  const { storage } = workplace;
  const key = genomeKey(sha256);
  if ((await storage.size(key)) !== null) return;
  // On one disk, the home's copy and the stored one then share their bytes.
  const linked = join(await workplace.folder('genome'), sha256);
  await link(fasta, linked).then(
    () => storage.moveIn(key, linked),
    () => storage.copyIn(key, fasta),
  );
}

/** Its path on this machine. A home that has never had it, such as a restored one, gets it from the storage. */
export function localGenome(
  { storage, home, signal }: Pick<Workplace, 'home' | 'storage'> & { signal?: AbortSignal },
  sha256: string,
): Promise<string> {
  const fetch = async (path: string) =>
    pipeline(await storage.read(genomeKey(sha256)), createWriteStream(path), { signal });
  return keptFasta(sha256, fetch, { home, signal });
}

/** Jobs are asked first: one that ends in between has by then added its analysis. */
async function isNeeded({ db }: Pick<Services, 'db'>, sha256: string): Promise<boolean> {
  const jobs = db
    .selectFrom('jobs')
    .select('id')
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .where('payload', 'like', `%${sha256}%` as Json<unknown>);
  const analyses = db.selectFrom('analyses').select('id').where('cram_genome', '=', sha256);
  return Boolean((await jobs.limit(1).executeTakeFirst()) ?? (await analyses.limit(1).executeTakeFirst()));
}

export async function removeUnneededGenomes(services: Pick<Services, 'db' | 'storage'>): Promise<void> {
  for await (const { key } of services.storage.list(GENOMES_PREFIX)) {
    // One that is being copied in has an ending after its checksum.
    const [sha256 = ''] = key.slice(genomeKey('').length).split('.');
    if (!(await isNeeded(services, sha256))) await services.storage.remove(key);
  }
}
