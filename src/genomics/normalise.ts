import { isSequenceAllele, isBase } from '../core/findings/small-variant.js';
import type { Allele } from '../core/variants/variant.js';
import type { Genome } from './genome.js';

/** Whether REF is what the genome has there. An N in REF, or an ambiguity code in the genome, matches any base. */
export function matchesGenome({ chrom, pos, ref }: Allele, genome: Genome): boolean {
  if (!genome.contig(chrom) || pos < 1) return false;
  const actual = genome.bases(chrom, pos - 1, pos - 1 + ref.length);
  if (actual === ref) return true;
  if (actual.length !== ref.length) return false;
  return [...ref.toUpperCase()].every(
    (base, at) => base === actual[at] || base === 'N' || !'ACGTN'.includes(actual[at]!),
  );
}

/**
 * The one spelling of an allele: as short as it can be and as far left as it can go (Tan et al. 2015), as
 * `bcftools norm` gives it. Either side may come empty, with `pos` at the first base deleted or the base
 * after an insertion. Other fields, and the spelling of `chrom`, are kept. REF is trusted: see `matchesGenome`.
 */
export function normalise<Given extends Allele>(allele: Given, genome: Genome): Given {
  if ((isBase(allele.ref) && isBase(allele.alt)) || !isSequenceAllele(allele)) return allele;
  let ref = allele.ref.toUpperCase();
  let alt = allele.alt.toUpperCase();
  let { pos } = allele;

  if (ref !== alt && (ref.length !== 1 || alt.length !== 1)) {
    let refEnd = ref.length;
    let altEnd = alt.length;
    while (refEnd > 0 && altEnd > 0 && ref[refEnd - 1] === alt[altEnd - 1]) {
      refEnd--;
      altEnd--;
    }
    let shared = 0;
    while (shared < refEnd && shared < altEnd && ref[shared] === alt[shared]) shared++;
    ref = ref.slice(shared, refEnd);
    alt = alt.slice(shared, altEnd);
    pos += shared;

    if (ref === '' || alt === '') {
      const baseAt = (position: number) => genome.bases(allele.chrom, position - 1, position);
      const moved = ref || alt;
      let steps = 0;
      // Unknown bases are no repeat, and a gap of them may be millions long.
      const last = /^N+$/.test(moved) ? pos : 1;
      while (pos - steps > last && baseAt(pos - steps - 1) === moved.at(-1 - (steps % moved.length))) steps++;
      const cut = moved.length - (steps % moved.length);
      const rotated = moved.slice(cut) + moved.slice(0, cut);
      if (ref) ref = rotated;
      else alt = rotated;
      pos -= steps;
      // VCF anchors an indel on the base before it, or on the base after it at the start of a contig.
      const anchor = pos > 1 ? baseAt(pos - 1) : baseAt(1 + ref.length);
      ref = pos > 1 ? anchor + ref : ref + anchor;
      alt = pos > 1 ? anchor + alt : alt + anchor;
      pos = Math.max(1, pos - 1);
    }
  }
  return pos === allele.pos && ref === allele.ref && alt === allele.alt
    ? allele
    : { ...allele, pos, ref, alt };
}
