// One haplotype can be written as one allele or as several. These take an allele apart, and put neighbours together.
import { isSequenceAllele } from '../core/findings/small-variant.js';
import { variantKey, type Allele, type Call } from '../core/variants/variant.js';
import type { Genome } from './genome.js';
import type { Edit } from './hgvs/edit.js';
import { normalise } from './normalise.js';

/** More differences than this make one replacement, in which a base that matches a known variant means nothing. */
const MAX_PARTS = 6;
const MAX_COMPLEX_BASES = 100;
/** Changes with up to so many bases between them may be known as one allele. */
export const JOINED_GAP_BASES = 10;
const MAX_JOINED_CALLS = 5;

export const ON_EVERY_HAPLOTYPE: ReadonlySet<string | null> = new Set(['hom', 'hemi', 'homoplasmic']);

function trimmed({ pos, ref, alt }: Allele): Edit {
  const most = Math.min(ref.length, alt.length);
  let after = 0;
  while (after < most && ref.at(-1 - after) === alt.at(-1 - after)) after++;
  let before = 0;
  while (before < most - after && ref[before] === alt[before]) before++;
  const deleted = ref.slice(before, ref.length - after);
  const start = pos - 1 + before;
  return { start, end: start + deleted.length, deleted, inserted: alt.slice(before, alt.length - after) };
}

function substitutions(start: number, ref: string, alt: string): Edit[] {
  const edits: Edit[] = [];
  for (let at = 0; at < ref.length; at++)
    if (ref[at] !== alt[at])
      edits.push({ start: start + at, end: start + at + 1, deleted: ref[at]!, inserted: alt[at]! });
  return edits;
}

/** The edit as substitutions and one gap, which opens after `paired` bases. */
function withGapAfter({ start, deleted, inserted }: Edit, paired: number): Edit[] {
  const refResumes = paired + Math.max(0, deleted.length - inserted.length);
  const altResumes = paired + Math.max(0, inserted.length - deleted.length);
  return [
    ...substitutions(start, deleted.slice(0, paired), inserted),
    {
      start: start + paired,
      end: start + refResumes,
      deleted: deleted.slice(paired, refResumes),
      inserted: inserted.slice(paired, altResumes),
    },
    ...substitutions(start + refResumes, deleted.slice(refResumes), inserted.slice(altResumes)),
  ];
}

/** The shortest ways to write an allele as single bases and at most one indel, each in the genome's order. */
export function spellingsOf(allele: Allele): Edit[][] {
  const whole = trimmed(allele);
  const { start, deleted, inserted } = whole;
  const paired = Math.min(deleted.length, inserted.length);
  if (deleted.length === inserted.length) {
    const edits = substitutions(start, deleted, inserted);
    return [edits.length <= MAX_PARTS ? edits : [whole]];
  }
  if (paired === 0 || paired > MAX_COMPLEX_BASES) return [[whole]];
  const ways = Array.from({ length: paired + 1 }, (_, at) => withGapAfter(whole, at));
  const fewest = Math.min(...ways.map(({ length }) => length));
  // Unrelated sequences differ in most of their bases, however they are laid together.
  const isAlignment = fewest <= MAX_PARTS && 2 * (fewest - 1) <= paired + 1;
  return isAlignment ? ways.filter(({ length }) => length === fewest) : [[whole]];
}

/** The normalised allele that makes all these edits. They are in order and do not overlap. */
export function joinEdits(chrom: string, edits: Edit[], genome: Genome): Allele {
  const start = edits[0]!.start;
  let alt = '';
  let end = start;
  for (const edit of edits) {
    alt += genome.bases(chrom, end, edit.start) + edit.inserted;
    end = edit.end;
  }
  return normalise({ chrom, pos: start + 1, ref: genome.bases(chrom, start, end), alt }, genome);
}

/** The smaller alleles inside a normalised one: each of its changes, and each run of them. */
export function partsOf(allele: Allele, genome: Genome): Allele[] {
  if (allele.ref.length + allele.alt.length <= 2 || !isSequenceAllele(allele)) return [];
  const parts = new Map<string, Allele>();
  for (const edits of spellingsOf(allele))
    for (let count = 1; count < edits.length; count++)
      for (let from = 0; from + count <= edits.length; from++) {
        const part = joinEdits(allele.chrom, edits.slice(from, from + count), genome);
        parts.set(variantKey(part), part);
      }
  return [...parts.values()];
}

export type PhasedAllele = Allele & Pick<Call, 'hz' | 'phase'>;

/** An unphased call is on a haplotype of its own, which only a homozygous neighbour is sure to share. */
function areInCis(a: PhasedAllele, b: PhasedAllele): boolean {
  return (
    ON_EVERY_HAPLOTYPE.has(a.hz) || ON_EVERY_HAPLOTYPE.has(b.hz) || (a.phase !== null && a.phase === b.phase)
  );
}

/**
 * The alleles that neighbouring calls make where they are certain to lie on one haplotype. Each goes with one of its
 * calls, the first that has its zygosity. The calls fit the genome, and are normalised and nearly sorted.
 */
export function joinedAlleles<Given extends PhasedAllele>(
  calls: readonly Given[],
  genome: Genome,
): { call: Given; allele: Allele }[] {
  const joined: { call: Given; allele: Allele }[] = [];
  const follows = (earlier: Given, later: Given) => {
    if (earlier.chrom !== later.chrom || later.pos - earlier.pos > earlier.ref.length + JOINED_GAP_BASES)
      return false;
    return (
      isSequenceAllele(earlier) && isSequenceAllele(later) && trimmed(earlier).end <= trimmed(later).start
    );
  };
  const extend = (group: Given[], from: number, limit: number) => {
    for (let at = from; at < limit; at++) {
      const next = calls[at]!;
      if (!follows(group.at(-1)!, next) || !group.every((member) => areInCis(member, next))) continue;
      const longer = [...group, next];
      const allele = joinEdits(next.chrom, longer.map(trimmed), genome);
      if (allele.ref !== allele.alt)
        joined.push({ call: longer.find(({ hz }) => !ON_EVERY_HAPLOTYPE.has(hz)) ?? longer[0]!, allele });
      extend(longer, at + 1, limit);
    }
  };
  calls.forEach((call, at) => extend([call], at + 1, Math.min(calls.length, at + MAX_JOINED_CALLS)));
  return joined;
}
