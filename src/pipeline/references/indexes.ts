import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Reference } from '../../core/analysis/reference.js';
import { InputError } from '../../core/errors.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { writeTidyCopy } from '../../genomics/formats/fasta/tidy-copy.js';
import { openGenome } from '../../genomics/genome.js';
import { buildOnce } from '../build-once.js';
import { runProgram } from '../programs/run.js';

export type Aligner = 'bwa' | 'minimap2';

export interface IndexContext {
  home: string;
  signal?: AbortSignal;
  log?(line: string): void;
}

const FASTA_NAME = 'genome.fa';
export const BWA_FILES = ['amb', 'ann', 'bwt', 'pac', 'sa'];

const indexFolder = ({ fasta }: Reference, home: string, kind: string) =>
  resolve(home, 'indexes', fasta.sha256, kind);

/**
 * The path of a plain FASTA with its `.fai` and `.dict`, which every program can read. It is a copy in the
 * home, kept under the content's checksum, so it outlives the original and nothing is written beside that.
 */
export async function prepareFasta(
  reference: Reference,
  { home, signal, log }: IndexContext,
): Promise<string> {
  const { path, sha256 } = reference.fasta;
  const build = async (draft: string) => {
    if ((await rememberedSha256(path, home)) !== sha256)
      throw new InputError('pipeline:referenceChanged', { path });
    log?.(`Preparing the reference ${reference.name}. This is done once.`);
    // Opening it finds what is wrong with a file, in words that name the original.
    (await openGenome(path, { home })).close();
    await writeTidyCopy(path, join(draft, FASTA_NAME));
    await runProgram(['samtools', 'faidx', FASTA_NAME], { signal, cwd: draft });
    await runProgram(['samtools', 'dict', '-u', FASTA_NAME, '-o', 'genome.dict', FASTA_NAME], {
      signal,
      cwd: draft,
    });
  };
  return join(await buildOnce(indexFolder(reference, home, 'fasta'), build, signal), FASTA_NAME);
}

/** The prefix of the bwa index that came with the reference, or that an analysis has built. */
export function existingBwaIndex(reference: Reference, home: string): string | undefined {
  return [reference.bwaIndex, join(indexFolder(reference, home, 'bwa'), 'genome')].find(
    (prefix) => prefix && BWA_FILES.every((ending) => existsSync(`${prefix}.${ending}`)),
  );
}

/** What to give the aligner as its reference. */
export async function prepareAlignerIndex(
  aligner: Aligner,
  reference: Reference,
  context: IndexContext,
): Promise<string> {
  const { home, signal, log } = context;
  const ready = aligner === 'bwa' && existingBwaIndex(reference, home);
  if (ready) return ready;
  const fasta = await prepareFasta(reference, context);
  const name = aligner === 'bwa' ? 'genome' : 'genome.mmi';
  const build = async (draft: string) => {
    log?.(`Indexing the reference ${reference.name} for ${aligner}. This is done once.`);
    const args = aligner === 'bwa' ? ['index', '-p', name] : ['-x', 'sr', '-d', name];
    await runProgram([aligner, ...args, fasta], { signal, cwd: draft });
  };
  return join(await buildOnce(indexFolder(reference, home, aligner), build, signal), name);
}
