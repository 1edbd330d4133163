import { READ_ALLELES, type Pileup, type PileupRead } from '../../core/contract/pileup.js';
import type { Allele } from '../../core/variants/variant.js';
import type { Span } from '../genes/transcript.js';
import { alleleOf, layRead, SKIPPED, type Alignment } from './reads.js';

const rankOf = ({ allele }: PileupRead) => (allele ? READ_ALLELES.indexOf(allele) : READ_ALLELES.length);

/** Of a deep pileup, a variant at 0.5% would otherwise show in a read or two. */
const LEAST_ALT_SHARE = 0.05;

/** Even steps through each allele's reads. Every allele keeps one, so that a rare one cannot vanish. */
function thin(sorted: PileupRead[], limit: number): PileupRead[] {
  if (sorted.length <= limit) return sorted;
  const reserved = Math.floor(LEAST_ALT_SHARE * limit);
  const step = Math.ceil(sorted.length / (limit - reserved));
  const altStep = Math.min(
    step,
    Math.ceil(sorted.filter(({ allele }) => allele === 'alt').length / reserved),
  );
  let inGroup = 0;
  return sorted.filter((read, at) => {
    inGroup = read.allele === sorted[at - 1]?.allele ? inGroup + 1 : 0;
    return inGroup % (read.allele === 'alt' ? altStep : step) === 0;
  });
}

/** `alignments` must hold every read of the window, and every read at the variant, which may lie outside it. */
export function stackReads(
  alignments: Iterable<Alignment>,
  variant: Allele,
  window: Span,
  maxReads: number,
): Pick<Pileup, 'depth' | 'alleles' | 'reads' | 'reads_count'> {
  const none = () => ({ forward: 0, reverse: 0 });
  const alleles = { alt: none(), other: none(), ref: none() };
  const depth = Array<number>(window.end - window.start).fill(0);
  const reads: PileupRead[] = [];
  for (const alignment of alignments) {
    const read = layRead(alignment);
    read.allele = alleleOf(read, variant);
    if (read.allele) alleles[read.allele][read.is_reverse ? 'reverse' : 'forward']++;
    const from = Math.max(alignment.start, window.start);
    const to = Math.min(alignment.start + read.bases.length, window.end);
    for (let position = from; position < to; position++)
      if (read.bases[position - alignment.start] !== SKIPPED) depth[position - window.start]!++;
    if (from < to) reads.push(read);
  }
  reads.sort((a, b) => rankOf(a) - rankOf(b) || a.start - b.start);
  return { depth, alleles, reads_count: reads.length, reads: thin(reads, maxReads) };
}
