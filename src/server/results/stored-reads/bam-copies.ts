// A BAM that is asked for is made from the CRAM and kept for a while: its index must match it, and viewers ask for ranges.
import { createReadStream } from 'node:fs';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { buildOnce } from '../../../pipeline/build-once.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import { digestOf } from '../../platform/digest.js';
import type { FileReply } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { StoredReads } from '../published/results.js';
import { stageAsBam } from './open.js';

/** A download that has begun goes on after its file is removed. */
const UNUSED_MS = 10 * 60_000;

const copiesFolder = (home: string) => join(home, 'cache', 'bam');
const copyFolder = (home: string, prefix: string) => join(copiesFolder(home), digestOf(prefix));

export const removeBamCopy = (home: string, prefix: string): Promise<void> =>
  rm(copyFolder(home, prefix), { recursive: true, force: true });

export async function removeUnusedBamCopies(home: string): Promise<void> {
  for (const name of await readdir(copiesFolder(home)).catch(() => [])) {
    const folder = join(copiesFolder(home), name);
    // One that is still being written is in use too.
    const paths = [folder, join(folder, RESULT_FILES.reads)];
    const times = await Promise.all(
      paths.map(async (path) => (await stat(path).catch(() => null))?.mtimeMs ?? 0),
    );
    if (Date.now() - Math.max(...times) > UNUSED_MS) await rm(folder, { recursive: true, force: true });
  }
}

/** `name` is that of the BAM or of its index. The making goes on when a caller gives up, for whoever asks next. */
export async function bamCopyFile(
  { config: { home }, storage, variants }: Pick<Services, 'config' | 'storage' | 'variants'>,
  reads: StoredReads,
  name: string,
): Promise<Pick<FileReply, 'size' | 'open'>> {
  const folder = copyFolder(home, reads.prefix);
  await variants.background.run(folder, async (signal) => {
    const build = async (draft: string) => {
      await removeUnusedBamCopies(home);
      await stageAsBam({ home, storage, signal }, reads, { bam: join(draft, RESULT_FILES.reads) });
    };
    await utimes(await buildOnce(folder, build, signal), new Date(), new Date());
  });
  const path = join(folder, name);
  return { size: (await stat(path)).size, open: (range) => createReadStream(path, range) };
}
