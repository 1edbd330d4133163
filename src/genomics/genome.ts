import { InputError } from '../core/errors.js';
import { canonicalContig } from '../core/variants/variant.js';
import { byteOf, type FastaEntry } from './formats/fasta/fasta-index.js';
import { openFasta } from './formats/fasta/open-fasta.js';

export interface Contig {
  name: string;
  length: number;
}

/** A reference sequence. Positions are 0-based and half-open. */
export interface Genome {
  /** In the FASTA's order and spelling. */
  readonly contigs: Contig[];
  /** The contig under any of its spellings: `17`, `chr17`, `NC_000017.11`. */
  contig(name: string): Contig | undefined;
  /** Upper case. A range that runs off the contig is cut to it; an unknown contig is an error. */
  bases(contig: string, start: number, end: number): string;
  close(): void;
}

export interface GenomeOptions {
  /** Where to keep the index of a FASTA that has none. Without it, such a file is read through on every opening. */
  home?: string;
}

/** An exome wants a few bases in every ten thousand, and larger pages would have it read the whole file. */
const PAGE_BYTES = 1 << 13;
/** 8 MB of the file, enough for the longest gene. */
const CACHED_PAGES = 1024;
const LOWER_CASE_BIT = 0x20;

function contigFinder<Found extends Contig>(contigs: Found[]): (name: string) => Found | undefined {
  const byCanonicalName = new Map(contigs.toReversed().map((each) => [canonicalContig(each.name), each]));
  const bySpelling = new Map(contigs.map((each) => [each.name, each]));
  return (name) => {
    let found = bySpelling.get(name);
    if (!found && (found = byCanonicalName.get(canonicalContig(name)))) bySpelling.set(name, found);
    return found;
  };
}

function checkContigs(entries: FastaEntry[], file: string): void {
  if (!entries.some(({ length }) => length > 0)) throw new InputError('genome:fasta.notFasta', { file });
  const names = new Set<string>();
  for (const { name } of entries) {
    if (names.has(name)) throw new InputError('genome:fasta.repeatedContig', { file, contig: name });
    names.add(name);
  }
}

/**
 * Opens a plain, bgzipped or gzipped FASTA, with or without a `.fai`, and writes nothing beside it.
 * It does not use @gmod/indexedfasta, which is asynchronous and needs the index files: shifting an indel
 * asks for bases one at a time, millions of times in a genome.
 */
export async function openGenome(path: string, { home }: GenomeOptions = {}): Promise<Genome> {
  const { bytes, entries } = await openFasta(path, home);
  try {
    checkContigs(entries, path);
  } catch (error) {
    bytes.close();
    throw error;
  }
  const contigs = entries.map(({ name, length }) => ({ name, length }));
  const findEntry = contigFinder(entries);
  const pages = new Map<number, Buffer>();
  /** The numbers of the pages, in a ring: finding a Map's oldest key walks past all that were deleted. */
  const order: number[] = [];
  let turn = 0;
  let isOpen = true;

  // Pages stay as the file has them: most of their bases are never asked for.
  function page(number: number): Buffer {
    let found = pages.get(number);
    if (!found) {
      // The oldest page's memory is used again: gigabytes of new buffers would keep the garbage collector busy.
      const oldest = order[turn] ?? -1;
      const spare = pages.get(oldest);
      pages.delete(oldest);
      order[turn] = number;
      turn = (turn + 1) % CACHED_PAGES;
      pages.set(number, (found = bytes.read(number * PAGE_BYTES, (number + 1) * PAGE_BYTES, spare)));
    }
    return found;
  }

  function read(entry: FastaEntry, start: number, end: number): string {
    const first = byteOf(entry, start);
    const number = Math.floor(first / PAGE_BYTES);
    const at = first - number * PAGE_BYTES;
    if (end - start === 1) return String.fromCharCode(page(number)[at]! & ~LOWER_CASE_BIT);
    const length = byteOf(entry, end - 1) + 1 - first;
    const text =
      at + length <= PAGE_BYTES
        ? page(number).toString('latin1', at, at + length)
        : bytes.read(first, first + length).toString('latin1');
    return (length === end - start ? text : text.replace(/[\r\n]/g, '')).toUpperCase();
  }

  return {
    contigs,
    contig: contigFinder(contigs),
    bases(contig, from, to) {
      const entry = findEntry(contig);
      if (!entry) throw new InputError('genome:unknownContig', { contig, file: path });
      const start = Math.max(0, from);
      const end = Math.min(entry.length, to);
      return start < end ? read(entry, start, end) : '';
    },
    close() {
      if (isOpen) bytes.close();
      isOpen = false;
    },
  };
}

/** A genome held in memory, from contig names to their sequences. */
export function genomeOf(sequences: Record<string, string>): Genome {
  const contigs = Object.entries(sequences).map(([name, { length }]) => ({ name, length }));
  const contig = contigFinder(contigs);
  return {
    contigs,
    contig,
    bases(name, start, end) {
      const found = contig(name);
      if (!found) throw new InputError('genome:unknownContig', { contig: name, file: 'FASTA' });
      return sequences[found.name]!.slice(Math.max(0, start), Math.max(0, end)).toUpperCase();
    },
    close() {},
  };
}
