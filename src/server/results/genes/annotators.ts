import { customAssembly, type Reference } from '../../../core/analysis/reference.js';
import { InputError } from '../../../core/errors.js';
import { Annotator } from '../../../genomics/annotation/annotator.js';
import { stampName } from '../../../genomics/digest-cache.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { genomeMismatch } from '../../laboratory/projects/reference.js';
import { fromJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';
import { loadResult, storedReadsOf } from '../published/results.js';
import { localGenome } from '../stored-reads/genomes.js';

interface Shared {
  opening: Promise<Annotator>;
  users: number;
  closing?: NodeJS.Timeout;
}

/** Long enough for a person who is trying one name after another. */
const IDLE_MS = 5 * 60_000;

const shared = new Map<string, Shared>();

/** Lends an annotator for a reference. Loading a human gene model takes a moment, so requests share one while it is in use. */
export async function withAnnotator<Result>(
  { config: { home } }: Pick<Services, 'config'>,
  reference: Reference,
  use: (annotator: Annotator) => Promise<Result>,
): Promise<Result> {
  const paths = [reference.fasta, ...reference.sources].map(({ path }) => path);
  const key = digestOf([home, reference, await stampName(paths)]);
  const entry = shared.get(key) ?? { opening: Annotator.open(reference, { home }), users: 0 };
  shared.set(key, entry);
  clearTimeout(entry.closing);
  entry.users++;
  const annotator = await entry.opening.catch((error: unknown) => {
    shared.delete(key);
    throw error;
  });
  try {
    return await use(annotator);
  } finally {
    if (--entry.users === 0)
      entry.closing = setTimeout(() => {
        shared.delete(key);
        annotator.close().catch(() => undefined);
      }, IDLE_MS).unref();
  }
}

/** The sample's reference: the genome that it was analysed on, with the sources that the reference has now. */
export async function referenceOf(
  { db, config: { home }, storage }: Pick<Services, 'db' | 'config' | 'storage'>,
  sample: SampleRow,
): Promise<Reference> {
  const projects = db.selectFrom('projects').selectAll().where('id', '=', sample.project_id);
  const project = await projects.executeTakeFirstOrThrow();
  const result = await loadResult(db, sample.annotation_run_id);
  const sha256 = result && storedReadsOf(result)?.cramGenome;
  const reference = await resolveReference(home, {
    ...fromJson(sample.reference ?? project.reference),
    ...(sha256 && { kept: { sha256, copy: () => localGenome({ storage, home }, sha256) } }),
  });
  const mismatch = genomeMismatch(project, reference);
  // A project of an earlier release may know a human build only by its file's checksum.
  if (mismatch && project.assembly !== customAssembly(reference.fasta))
    throw new InputError('server:reference.replaced', { ...mismatch, path: reference.fasta.path });
  return reference;
}

export async function withSampleAnnotator<Result>(
  services: Pick<Services, 'db' | 'config' | 'storage'>,
  sample: SampleRow,
  use: (annotator: Annotator) => Promise<Result>,
): Promise<Result> {
  return withAnnotator(services, await referenceOf(services, sample), use);
}
