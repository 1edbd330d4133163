import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { publishFile, stampName } from '../../digest-cache.js';
import {
  compressionOf,
  indexBlocks,
  openBlockBytes,
  openPlainBytes,
  type ByteSource,
} from './byte-source.js';
import { formatFai, parseFai, scanFasta, type FastaEntry } from './fasta-index.js';
import { writeTidyCopy } from './tidy-copy.js';

export interface IndexedFasta {
  bytes: ByteSource;
  entries: FastaEntry[];
}

function openBytes(path: string): ByteSource | undefined {
  const compression = compressionOf(path);
  if (compression === 'none') return openPlainBytes(path);
  const blocks = compression === 'bgzip' ? indexBlocks(path) : undefined;
  return blocks && openBlockBytes(path, blocks);
}

async function openIndexed(path: string, file: string, keptFai?: string): Promise<IndexedFasta | undefined> {
  const bytes = openBytes(path);
  if (!bytes) return undefined;
  let entries: FastaEntry[] | undefined;
  try {
    for (const fai of keptFai ? [keptFai, `${path}.fai`] : [`${path}.fai`])
      entries ??= parseFai(await readFile(fai, 'utf8').catch(() => ''), bytes);
    if (!entries) {
      const scanned = (entries = await scanFasta(bytes, file));
      if (scanned && keptFai) await publishFile(keptFai, (draft) => writeFile(draft, formatFai(scanned)));
    }
    return entries && { bytes, entries };
  } finally {
    if (!entries) bytes.close();
  }
}

/** Opens any FASTA for reading by position. What must be built for that goes to `home`, or is thrown away. */
export async function openFasta(path: string, home?: string): Promise<IndexedFasta> {
  const kept = home && join(home, 'cache/fasta', await stampName([path]));
  const keptFai = kept && `${kept}.fai`;
  const copy = kept ? `${kept}.fa` : join(tmpdir(), `varya-${randomUUID()}.fa`);
  if (!existsSync(copy)) {
    const direct = await openIndexed(path, path, keptFai);
    if (direct) return direct;
    await publishFile(copy, (draft) => writeTidyCopy(path, draft));
  }
  try {
    const copied = await openIndexed(copy, path, keptFai);
    if (!copied) throw new InputError('genome:fasta.notFasta', { file: path });
    return copied;
  } finally {
    // The open descriptor keeps a removed file readable.
    if (!kept) rmSync(copy, { force: true });
  }
}
