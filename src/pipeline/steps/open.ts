import { createHash } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { VaryaError } from '../../core/errors.js';
import { VERSION } from '../../core/node/package.js';
import type { AnalysisJob, JobContext } from '../job.js';
import type { ProgramVersions } from '../programs/versions.js';
import { contentStamp, KeptSteps } from './kept-steps.js';

/** A file counts by its checksum, since each worker may find it at another path. The cores change no result. */
async function digestOf(job: AnalysisJob, programs: ProgramVersions, portionReads: number): Promise<string> {
  const { normal, reference } = job;
  const sources = await Promise.all(
    reference.sources.map(({ path }) => contentStamp(path).catch(() => null)),
  );
  const settings = { ...job, normal: normal?.name, threads: undefined };
  const text = JSON.stringify([VERSION, programs, portionReads, settings, sources], (key, value: unknown) =>
    key === 'path' ? undefined : value,
  );
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}

/** The context with the steps that were finished from the same inputs and settings by the same programs. */
export async function withSteps<Context extends JobContext>(
  job: AnalysisJob,
  programs: ProgramVersions,
  context: Context,
): Promise<Context> {
  const { keeping } = context;
  if (!keeping) return context;
  const digest = await digestOf(job, programs, keeping.portionReads);
  if (keeping.part && keeping.part.digest !== digest) throw new VaryaError('pipeline:partDiffers');
  const kept = await KeptSteps.open(join(keeping.folder, digest));
  for (const other of (await readdir(keeping.folder)).filter((name) => name !== digest)) {
    context.log('No earlier step is taken over: a file, a setting or the version of a program has changed.');
    await rm(join(keeping.folder, other), { recursive: true, force: true });
  }
  return { ...context, steps: { kept, digest } };
}
