import type { PileupRead, ReadAllele } from '../../core/contract/pileup.js';
import type { Allele } from '../../core/variants/variant.js';
import { CIGAR, isAligned } from '../formats/bam.js';

/** What a pileup needs of a BAM record. `start` is 0-based. */
export interface Alignment {
  start: number;
  /** Packed as in BAM: the length, then the operation in the low four bits. */
  cigar: Iterable<number>;
  bases: string;
  qualities: ArrayLike<number> | null;
  isReverse: boolean;
  mappingQuality: number;
}

const GOOD_QUALITY = 20;
export const DELETED = '*';
export const SKIPPED = ' ';

/** Lays a read along the reference. */
export function layRead({
  start,
  cigar,
  bases,
  qualities,
  isReverse,
  mappingQuality,
}: Alignment): PileupRead {
  const insertions: PileupRead['insertions'] = [];
  let laid = '';
  let offset = 0;
  for (const packed of cigar) {
    const operation = packed & 0xf;
    const length = packed >>> 4;
    if (operation === CIGAR.deletion) laid += DELETED.repeat(length);
    else if (operation === CIGAR.skip) laid += SKIPPED.repeat(length);
    else if (operation === CIGAR.softClip) offset += length;
    else if (operation === CIGAR.insertion)
      insertions.push({ after: start + laid.length, bases: bases.slice(offset, (offset += length)) });
    else if (isAligned(operation))
      for (const end = offset + length; offset < end; offset++) {
        const base = bases[offset] ?? 'N';
        laid += (qualities?.[offset] ?? GOOD_QUALITY) < GOOD_QUALITY ? base.toLowerCase() : base;
      }
  }
  return {
    start: start + 1,
    bases: laid,
    insertions,
    is_reverse: isReverse,
    mapping_quality: mappingQuality,
    allele: null,
  };
}

/** As `samtools mpileup` sees a column: an SNV by the base alone, and an indel by what follows its first base. */
export function alleleOf(
  { start, bases, insertions }: PileupRead,
  { pos, ref, alt }: Allele,
): ReadAllele | null {
  const at = pos - start;
  const base = bases[at]?.toUpperCase();
  if (base === undefined || base === SKIPPED) return null;
  const choose = (seen: string, ifAlt: string, ifRef: string) =>
    seen === ifAlt ? 'alt' : seen === ifRef ? 'ref' : 'other';
  const insertedAfter = (position: number) => insertions.find(({ after }) => after === position)?.bases ?? '';
  if (ref.length === 1 && (alt.length === 1 || !/^[A-Z]+$/.test(alt))) return choose(base, alt, ref);

  if (ref[0] === alt[0] && (ref.length === 1 || alt.length === 1)) {
    if (base === DELETED) return 'other';
    const deleted = /^\**/.exec(bases.slice(at + 1))![0];
    return choose(insertedAfter(pos) + deleted, alt.slice(1) + DELETED.repeat(ref.length - 1), '');
  }
  // Several bases change at once, and only a read that spans them all can tell.
  if (at + ref.length > bases.length) return null;
  const spelt = Array.from(ref, (_, index) => bases[at + index]! + insertedAfter(pos + index)).join('');
  return choose(spelt.replaceAll(DELETED, '').toUpperCase(), alt, ref);
}
