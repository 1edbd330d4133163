// The aligner's view of a reference, with its false copies as N. Callers, annotation and a project's assembly go by
// the FASTA as it was given: no position and no base outside the masked stretches differs.
import { closeSync, existsSync, openSync, readFileSync, readSync } from 'node:fs';
import { copyFile, open } from 'node:fs/promises';
import { falseCopies } from '../../genomics/false-copies.js';
import { openGenome, type Contig } from '../../genomics/genome.js';
import { subtractIntervals, type Interval } from '../../genomics/intervals.js';

interface Layout {
  /** Of the first base. */
  offset: number;
  lineBases: number;
  lineBytes: number;
}

const MAX_HEADER_BYTES = 1024;

function readLayouts(fasta: string): Map<string, Layout> {
  const rows = readFileSync(`${fasta}.fai`, 'utf8').trimEnd().split('\n');
  return new Map(
    rows.map((row) => {
      const [name = '', , offset, lineBases, lineBytes] = row.split('\t');
      return [name, { offset: Number(offset), lineBases: Number(lineBases), lineBytes: Number(lineBytes) }];
    }),
  );
}

/** `fasta` is plain, with its `.fai`. */
export async function findMask(fasta: string, targets: readonly Interval[]): Promise<Interval[]> {
  const layouts = readLayouts(fasta);
  const genome = await openGenome(fasta);
  const descriptor = openSync(fasta, 'r');
  const headerOf = ({ name }: Contig) => {
    const { offset } = layouts.get(name)!;
    const before = Buffer.alloc(Math.min(offset, MAX_HEADER_BYTES));
    readSync(descriptor, before, 0, before.length, offset - before.length);
    return />([^\n]*)\n$/.exec(before.toString())?.[1] ?? name;
  };
  try {
    return falseCopies(genome, headerOf, targets);
  } finally {
    closeSync(descriptor);
    genome.close();
  }
}

/** `fasta` is plain, with its `.fai`. */
export async function writeMaskedCopy(fasta: string, mask: readonly Interval[], copy: string): Promise<void> {
  const layouts = readLayouts(fasta);
  await copyFile(fasta, copy);
  const file = await open(copy, 'r+');
  try {
    for (const { chrom, start, end } of mask) {
      const { offset, lineBases, lineBytes } = layouts.get(chrom)!;
      const byteOf = (at: number) => offset + Math.floor(at / lineBases) * lineBytes + (at % lineBases);
      const bytes = Buffer.alloc(byteOf(end - 1) + 1 - byteOf(start));
      await file.read(bytes, 0, bytes.length, byteOf(start));
      await file.write(
        bytes.toString('latin1').replace(/[^\n]+/g, (bases) => 'N'.repeat(bases.length)),
        byteOf(start),
      );
    }
  } finally {
    await file.close();
  }
}

/**
 * Whether a bwa index was made with these stretches as N. Its `.ann` gives each contig two lines, `0 name remark`
 * and `offset length holes`; its `.amb` a line for each run of N, `offset length letter`.
 */
export function bwaIndexHides(prefix: string, mask: readonly Interval[]): boolean {
  if (mask.length === 0) return true;
  if (!existsSync(`${prefix}.amb`)) return false;
  const rowsOf = (ending: string) =>
    readFileSync(`${prefix}.${ending}`, 'utf8')
      .trimEnd()
      .split('\n')
      .slice(1)
      .map((line) => line.split(' '));
  const contigs = rowsOf('ann');
  const offsets = new Map<string | undefined, number>();
  for (let at = 0; at + 1 < contigs.length; at += 2)
    offsets.set(contigs[at]![1], Number(contigs[at + 1]![0]));
  const onOneLine = (start: number, length: number) => ({ chrom: '', start, end: start + length });
  const holes = rowsOf('amb').map(([offset, length]) => onOneLine(Number(offset), Number(length)));
  const wanted = mask.map(({ chrom, start, end }) =>
    onOneLine((offsets.get(chrom) ?? 0) + start, end - start),
  );
  return subtractIntervals(wanted, holes).length === 0;
}
