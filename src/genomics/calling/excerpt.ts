import type { Allele } from '../../core/variants/variant.js';
import { formatBed } from '../formats/bed.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, padIntervals, type Interval } from '../intervals.js';
import type { Read, SortedReads } from './reads.js';

/**
 * Some sites with their reads, as files in which each neighbourhood is a contig of its own. freebayes and bcftools
 * load a whole chromosome each time they start, which takes longer than calling thousands of sites on it.
 */
export interface Excerpt {
  fasta: string;
  fai: string;
  bed: string;
  /** Sorted and not compressed, without read groups or tags. */
  bam: Buffer;
  /** Moves an allele called in the excerpt to its place in the genome. */
  restore<Called extends Allele>(allele: Called): Called;
}

/** Reference beyond the reads, into which a caller may realign them. bcftools looks 110 bases around an indel. */
const MARGIN = 120;

const int32 = (value: number) => Buffer.from(Int32Array.of(value).buffer);

function bamHeader(contigs: { name: string; length: number }[]): Buffer {
  const text = `@HD\tVN:1.6\tSO:coordinate\n${contigs.map(({ name, length }) => `@SQ\tSN:${name}\tLN:${length}\n`).join('')}`;
  const list = contigs.flatMap(({ name, length }) => [
    int32(name.length + 1),
    Buffer.from(`${name}\0`),
    int32(length),
  ]);
  return Buffer.concat([
    Buffer.from('BAM\x01'),
    int32(text.length),
    Buffer.from(text),
    int32(contigs.length),
    ...list,
  ]);
}

function encodeReads(header: Buffer, reads: readonly Read[], pieces: readonly Interval[]): Buffer {
  const bam = Buffer.allocUnsafe(reads.reduce((bytes, read) => bytes + read.untaggedBytes, header.length));
  let at = header.copy(bam);
  let piece = 0;
  for (const read of reads) {
    while (pieces[piece]!.end <= read.start) piece++;
    at = read.copyMoved(bam, at, piece, pieces[piece]!);
  }
  return bam;
}

/** `sites` are of one contig, in order and apart. Null if no read touches any. */
export function excerptOf(sites: readonly Interval[], reads: SortedReads, genome: Genome): Excerpt | null {
  const wanted = new Set(sites.flatMap((site) => reads.touching(site)));
  const chosen = reads.all.filter((read) => wanted.has(read));
  if (chosen.length === 0) return null;
  const { chrom } = sites[0]!;
  const extents = chosen.map(({ start, end, leftClip, rightClip }) => ({
    chrom,
    start: start - leftClip,
    end: end + rightClip,
  }));
  const pieces = padIntervals(extents, MARGIN, () => genome.contig(chrom)?.length);
  // A piece is named after the number of bases before it.
  const contigs = pieces.map(({ start, end }) => ({ name: String(start), length: end - start }));

  let fasta = '';
  let fai = '';
  for (const { start, end } of pieces) {
    fasta += `>${start}\n`;
    fai += `${[start, end - start, fasta.length, end - start, end - start + 1].join('\t')}\n`;
    fasta += `${genome.bases(chrom, start, end)}\n`;
  }
  const index = new IntervalIndex(sites);
  const targets = pieces.flatMap((piece) =>
    index.overlapping(chrom, piece.start, piece.end).map(({ start, end }) => ({
      chrom: String(piece.start),
      start: Math.max(start, piece.start) - piece.start,
      end: Math.min(end, piece.end) - piece.start,
    })),
  );
  return {
    fasta,
    fai,
    bed: formatBed(targets),
    bam: encodeReads(bamHeader(contigs), chosen, pieces),
    restore: (allele) => ({ ...allele, chrom, pos: Number(allele.chrom) + allele.pos }),
  };
}
