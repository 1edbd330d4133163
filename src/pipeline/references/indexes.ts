import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Reference } from '../../core/analysis/reference.js';
import { InputError } from '../../core/errors.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { formatBed } from '../../genomics/formats/bed.js';
import { writeTidyCopy } from '../../genomics/formats/fasta/tidy-copy.js';
import { openGenome } from '../../genomics/genome.js';
import { countBases, type Interval } from '../../genomics/intervals.js';
import { buildOnce } from '../build-once.js';
import { runProgram } from '../programs/run.js';
import { bwaIndexHides, findMask, writeMaskedCopy } from './masking.js';

export type Aligner = 'bwa' | 'minimap2';

export interface IndexContext {
  home: string;
  signal?: AbortSignal;
  log?(line: string): void;
}

const FASTA_NAME = 'genome.fa';
export const DICTIONARY_NAME = 'genome.dict';
export const BWA_FILES = ['amb', 'ann', 'bwt', 'pac', 'sa'];

const indexFolder = ({ fasta }: { fasta: { sha256: string } }, home: string, kind: string) =>
  resolve(home, 'indexes', fasta.sha256, kind);

/** The home's copy of the FASTA of this checksum. If there is none yet, `write` makes it. */
export async function keptFasta(
  sha256: string,
  write: (path: string) => Promise<void>,
  { home, signal }: IndexContext,
): Promise<string> {
  const build = async (draft: string) => {
    await write(join(draft, FASTA_NAME));
    const options = { signal, cwd: draft };
    await runProgram(['samtools', 'faidx', FASTA_NAME], options);
    await runProgram(['samtools', 'dict', '-u', FASTA_NAME, '-o', DICTIONARY_NAME, FASTA_NAME], options);
  };
  return join(await buildOnce(indexFolder({ fasta: { sha256 } }, home, 'fasta'), build, signal), FASTA_NAME);
}

/**
 * The path of a plain FASTA with its `.fai` and `.dict`, which every program can read. It is a copy in the
 * home, kept under the content's checksum, so it outlives the original and nothing is written beside that.
 */
export function prepareFasta(reference: Reference, { home, signal, log }: IndexContext): Promise<string> {
  const { path, sha256 } = reference.fasta;
  const write = async (copy: string) => {
    if ((await rememberedSha256(path, home)) !== sha256)
      throw new InputError('pipeline:referenceChanged', { path });
    log?.(`Preparing the reference ${reference.name}. This is done once.`);
    // Opening it finds what is wrong with a file, in words that name the original.
    (await openGenome(path, { home })).close();
    await writeTidyCopy(path, copy);
  };
  return keptFasta(sha256, write, { home, signal });
}

/** What no read is aligned to: see `falseCopies`. */
export async function maskOf(
  reference: Reference,
  context: IndexContext,
  targets: readonly Interval[] = [],
): Promise<Interval[]> {
  return findMask(await prepareFasta(reference, context), targets);
}

function alignerFolder(
  aligner: Aligner,
  reference: Reference,
  mask: readonly Interval[],
  home: string,
): string {
  const digest = createHash('sha256').update(formatBed(mask)).digest('hex').slice(0, 12);
  return indexFolder(reference, home, mask.length > 0 ? `${aligner}-masked-${digest}` : aligner);
}

/** The prefix of a bwa index with this mask: the one that came with the reference, or one built in the home. */
export function existingBwaIndex(
  reference: Reference,
  mask: readonly Interval[],
  home: string,
): string | undefined {
  return [reference.bwaIndex, join(alignerFolder('bwa', reference, mask, home), 'genome')].find(
    (prefix) =>
      prefix && BWA_FILES.every((ending) => existsSync(`${prefix}.${ending}`)) && bwaIndexHides(prefix, mask),
  );
}

/** What to give the aligner as its reference. */
export async function prepareAlignerIndex(
  aligner: Aligner,
  reference: Reference,
  mask: readonly Interval[],
  context: IndexContext,
): Promise<string> {
  const { home, signal, log } = context;
  const ready = aligner === 'bwa' && existingBwaIndex(reference, mask, home);
  if (ready) return ready;
  const fasta = await prepareFasta(reference, context);
  const name = aligner === 'bwa' ? 'genome' : 'genome.mmi';
  const build = async (draft: string) => {
    const masking = mask.length > 0 ? `, with ${countBases(mask)} bases of false copies masked` : '';
    log?.(`Indexing the reference ${reference.name} for ${aligner}${masking}. This is done once.`);
    const masked = join(draft, 'masked.fa');
    if (mask.length > 0) await writeMaskedCopy(fasta, mask, masked);
    const args = aligner === 'bwa' ? ['index', '-p', name] : ['-x', 'sr', '-d', name];
    await runProgram([aligner, ...args, mask.length > 0 ? masked : fasta], { signal, cwd: draft });
    await rm(masked, { force: true });
  };
  return join(await buildOnce(alignerFolder(aligner, reference, mask, home), build, signal), name);
}
