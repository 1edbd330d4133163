import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, InputError } from '../../core/errors.js';
import { publishFile } from '../../genomics/digest-cache.js';
import type { GivenSource } from './prepare-source.js';

/** How a part was downloaded, so that `update` can do it again. */
export interface Download {
  /** What the publisher's files were then; it changes with a new release. */
  fingerprint: string;
  /** Holds the part's files, and goes when the part does. */
  folder: string;
  /** The address that stood in for the publishers', if one did. */
  mirror?: string;
  /** The BED that a large source was cut to, or `exons` or `all` in place of one. */
  regions?: string;
}

/** A piece of a reference that is installed, replaced and removed as a whole: its genome, or one source's files. */
export interface Part {
  genome?: { fasta: string; bwaIndex?: string };
  sources: GivenSource[];
  download?: Download;
}

export const GENOME_PART = 'genome';
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;

export function referenceFolder(home: string, name: string): string {
  if (!NAME.test(name)) throw new InputError('references:badName', { name });
  return join(home, 'references', name);
}

const partFile = (home: string, name: string, part: string) =>
  join(referenceFolder(home, name), 'parts', `${part}.json`);

async function namesIn(folder: string): Promise<string[]> {
  try {
    return (await readdir(folder)).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/** Each part has a record of its own, written last, so a half-installed one is not seen and two installs do not clash. */
export async function readParts(home: string, name: string): Promise<Map<string, Part>> {
  const parts = new Map<string, Part>();
  for (const file of await namesIn(join(referenceFolder(home, name), 'parts'))) {
    const part = /^(.*)\.json$/.exec(file)?.[1];
    if (part) parts.set(part, JSON.parse(await readFile(partFile(home, name, part), 'utf8')) as Part);
  }
  return parts;
}

export async function writePart(home: string, name: string, part: string, content: Part): Promise<void> {
  await publishFile(partFile(home, name, part), (draft) =>
    writeFile(draft, `${JSON.stringify(content, null, 2)}\n`),
  );
}

export async function deletePart(home: string, name: string, part: string): Promise<void> {
  await rm(partFile(home, name, part));
}

/** The references that have a genome. */
export async function registeredNames(home: string): Promise<string[]> {
  const names: string[] = [];
  for (const name of await namesIn(join(home, 'references')))
    if (
      NAME.test(name) &&
      (await namesIn(join(home, 'references', name, 'parts'))).includes(`${GENOME_PART}.json`)
    )
      names.push(name);
  return names;
}

/** The registered spelling of a name given in any case. */
export async function findRegistered(home: string, name: string): Promise<string | undefined> {
  const names = await registeredNames(home);
  return (
    names.find((each) => each === name) ?? names.find((each) => each.toLowerCase() === name.toLowerCase())
  );
}
