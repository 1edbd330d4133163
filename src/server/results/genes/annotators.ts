import type { Reference } from '../../../core/analysis/reference.js';
import { Annotator } from '../../../genomics/annotation/annotator.js';
import { stampName } from '../../../genomics/digest-cache.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { fromJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';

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
  const key = digestOf([home, reference, await stampName(reference.sources.map(({ path }) => path))]);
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

/** The sample's reference, with the sources that it has now. */
export async function referenceOf(
  { db, config }: Pick<Services, 'db' | 'config'>,
  sample: SampleRow,
): Promise<Reference> {
  const project = db.selectFrom('projects').select('reference').where('id', '=', sample.project_id);
  return resolveReference(
    config.home,
    fromJson(sample.reference ?? (await project.executeTakeFirstOrThrow()).reference),
  );
}

export async function withSampleAnnotator<Result>(
  services: Pick<Services, 'db' | 'config'>,
  sample: SampleRow,
  use: (annotator: Annotator) => Promise<Result>,
): Promise<Result> {
  return withAnnotator(services, await referenceOf(services, sample), use);
}
