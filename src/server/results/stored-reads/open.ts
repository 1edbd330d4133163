// Reading what an analysis stored of its aligned reads, be that a CRAM or the BAM of an earlier release.
import { symlink } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import pRetry from 'p-retry';
import { removedReadsMessage } from '../../../core/format/disk.js';
import type { Message } from '../../../core/i18n/translate.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import { openAlignments, type Alignments } from '../../../pipeline/reads/alignments.js';
import { CRAM_FILES, writeBam } from '../../../pipeline/reads/cram.js';
import { pieceOf, type RangedFile } from '../../../pipeline/reads/ranged-file.js';
import { HttpError, isPassingFault } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import type { Storage } from '../../platform/storage/storage.js';
import {
  readsRemovedOf,
  storedReadsOf,
  type AnalysedSample,
  type StoredReads,
} from '../published/results.js';
import { localGenome } from './genomes.js';

/** Refuses with the reason, so that no reads are never taken for no depth. */
export function requireReads(result: AnalysedSample): StoredReads {
  const reads = storedReadsOf(result);
  if (reads) return reads;
  const { name } = result.sample;
  const noReads: Message = { key: 'pileup:noReads', params: { name } };
  const removed = readsRemovedOf(result);
  const { key, params } = removed ? removedReadsMessage(name, removed) : noReads;
  throw new HttpError(409, key, params);
}

async function rangedFile(storage: Storage, key: string): Promise<RangedFile> {
  const size = await storage.size(key);
  if (size === null) throw new HttpError(409, 'disk:lost');
  return { size, open: (start, end) => storage.read(key, { start, end: end - 1 }) };
}

/** Nothing is copied: each question fetches the ranges that it needs. */
export async function openStoredReads(
  { config, storage, variants }: Pick<Services, 'config' | 'storage' | 'variants'>,
  { prefix, cramGenome }: StoredReads,
): Promise<Alignments> {
  const names = cramGenome ? CRAM_FILES : { reads: RESULT_FILES.reads, index: RESULT_FILES.readsIndex };
  const genomeOf = (sha256: string) =>
    variants.background.run(sha256, (signal) => localGenome({ storage, home: config.home, signal }, sha256));
  return openAlignments({
    reads: await rangedFile(storage, `${prefix}/${names.reads}`),
    index: await rangedFile(storage, `${prefix}/${names.index}`),
    fasta: cramGenome && (await genomeOf(cramGenome)),
  });
}

/** Puts all the reads at `bam`, with an index beside it, for programs that need a file. */
export async function stageAsBam(
  place: { home: string; storage: Storage; signal: AbortSignal },
  { prefix, cramGenome }: StoredReads,
  { bam, threads }: { bam: string; threads?: number },
): Promise<void> {
  const { storage, signal } = place;
  if (!cramGenome) {
    await symlink(await storage.localPath(`${prefix}/${RESULT_FILES.reads}`), bam);
    await symlink(await storage.localPath(`${prefix}/${RESULT_FILES.readsIndex}`), `${bam}.bai`);
    return;
  }
  const cram = await rangedFile(storage, `${prefix}/${CRAM_FILES.reads}`);
  const fasta = await localGenome(place, cramGenome);
  await writeBam(patiently(cram, signal), { fasta, bam, threads }, { signal });
}

const PIECE_BYTES = 8 << 20;

/** In pieces, so that a connection that drops costs one of them and not the whole file. */
async function* patiently(file: RangedFile, signal: AbortSignal): AsyncIterable<Buffer> {
  for (let start = 0; start < file.size; start += PIECE_BYTES)
    yield await pRetry(() => buffer(pieceOf(file, start, Math.min(start + PIECE_BYTES, file.size))), {
      retries: 5,
      signal,
      shouldRetry: ({ error }) => isPassingFault(error),
    });
}
