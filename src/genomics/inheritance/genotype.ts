import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { editDistance } from '../../core/format/edit-distance.js';
import type { Genotype } from '../../core/variants/inheritance.js';
import type { Allele } from '../../core/variants/variant.js';
import { FLAG, type BamRead } from '../formats/bam.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, type Interval } from '../intervals.js';

/** `depth` counts every read that spans the place, whichever allele it has. */
export interface Support {
  alt: number;
  depth: number;
  /** The caller itself was unsure of its genotype, so the counts prove nothing. */
  isDoubtful?: boolean;
}

/** Seven reads miss one of two alleles less than once in a hundred times, which is a genotype quality of 20. */
const MIN_DEPTH = 7;
/** From this depth, one stray read is an error and no allele. */
const STRAY_READ_DEPTH = 20;
const MIN_MAPPING_QUALITY = 20;
const MIN_BASE_QUALITY = 13;
/** Read on each side of an indel, past the repeat that it lies in. */
const FLANK_BASES = 5;
/** No short read spans more. */
const MAX_WINDOW_BASES = 300;
const UNUSABLE = FLAG.unmapped | FLAG.secondary | FLAG.supplementary | FLAG.duplicate | FLAG.failedFilter;

/** The limits are slivar's. */
export function genotypeFrom({ alt, depth, isDoubtful }: Support): Genotype {
  if (depth < MIN_DEPTH || isDoubtful) return alt > 0 ? 'unclear' : 'no_call';
  const balance = alt / depth;
  if (balance < 0.02 || (alt === 1 && depth >= STRAY_READ_DEPTH)) return 'ref';
  return balance > 0.9 ? 'hom' : balance >= 0.2 && balance <= 0.8 ? 'het' : 'unclear';
}

/** The stretch that a read must span, and its bases with each allele. */
interface Window extends Interval {
  ref: string;
  alt: string;
  support: Support;
}

/** An indel in a repeat can be aligned anywhere along it. */
function repeatEnd({ chrom, pos, ref, alt }: Allele, genome: Genome): number {
  let end = pos - 1 + ref.length;
  const [short, long] = ref.length < alt.length ? [ref, alt] : [alt, ref];
  if (!long.startsWith(short)) return end;
  const unit = long.slice(short.length);
  for (
    let at = 0;
    at < MAX_WINDOW_BASES && genome.bases(chrom, end, end + 1) === unit[at % unit.length];
    at++
  )
    end++;
  return end;
}

function windowOf(allele: Allele, support: Support, genome: Genome): Window[] {
  const { chrom, pos, ref, alt } = allele;
  if (!isSequenceAllele(allele) || !genome.contig(chrom)) return [];
  const from = pos - 1;
  const to = pos - 1 + ref.length;
  if (ref.length === alt.length) return [{ chrom, start: from, end: to, ref, alt, support }];
  const start = Math.max(0, from - FLANK_BASES);
  const end = repeatEnd(allele, genome) + FLANK_BASES;
  if (end - start + alt.length > MAX_WINDOW_BASES) return [];
  const before = genome.bases(chrom, start, from);
  const after = genome.bases(chrom, to, end);
  return [
    { chrom, start, end: to + after.length, ref: before + ref + after, alt: before + alt + after, support },
  ];
}

/**
 * Counts the reads for chosen alleles. A read is compared by its bases, and not by how it was aligned or its sample was
 * called, so one haplotype counts alike whether it is spelt as a delins or as separate changes.
 */
export class SupportCounter {
  /** In the order of the alleles. One that reads cannot tell, such as `<DEL>`, stays at no depth. */
  readonly supports: Support[];
  readonly windows: Window[];
  private readonly index: IntervalIndex<Window>;

  constructor(alleles: readonly Allele[], genome: Genome) {
    this.supports = alleles.map(() => ({ alt: 0, depth: 0 }));
    this.windows = alleles.flatMap((allele, at) => windowOf(allele, this.supports[at]!, genome));
    this.index = new IntervalIndex(this.windows);
  }

  add(read: BamRead, chrom: string): void {
    if (read.flags & UNUSABLE || read.mappingQuality < MIN_MAPPING_QUALITY) return;
    // Where mates overlap they are one molecule, which the later one stands for.
    const hasLaterMate =
      read.flags & FLAG.properPair &&
      (read.mateStart > read.start || (read.mateStart === read.start && !(read.flags & FLAG.second)));
    for (const { start, end, ref, alt, support } of this.index.overlapping(chrom, read.start, read.end)) {
      if (hasLaterMate && read.mateStart <= start && end <= read.start + Math.abs(read.insertSize)) continue;
      const first = read.offsetAt(start);
      const last = read.offsetAt(end - 1);
      if (first < 0 || last < 0 || (first === last && read.quality(first) < MIN_BASE_QUALITY)) continue;
      let bases = '';
      for (let offset = first; offset <= last; offset++) bases += read.letter(offset);
      support.depth++;
      if (bases === alt || (bases !== ref && editDistance(bases, alt) < editDistance(bases, ref)))
        support.alt++;
    }
  }
}
