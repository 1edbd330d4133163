import { withFlag, type Call } from '../../core/variants/variant.js';

const isDeletion = ({ ref, alt }: Call) => /^<(DEL|CN[01]>)/.test(alt) || alt.length < ref.length;

/**
 * Gives the function that flags a homozygous call inside the same sample's deletion of one copy: every read there has
 * the allele, since the other copy is gone. It takes normalised calls in the genome's order.
 */
export function flagOppositeDeletions(): (call: Call) => void {
  let deleted = { chrom: '', after: 0, last: 0 };
  return (call) => {
    const { chrom, pos, ref, end, hz } = call;
    const last = end ?? pos + ref.length - 1;
    const isInside = chrom === deleted.chrom && pos <= deleted.last;
    if (hz === 'hom' && isInside && last > deleted.after)
      call.flags = withFlag(call, 'opposite_deletion').flags;
    if ((hz ?? 'het') !== 'het' || (call.filter ?? 'PASS') !== 'PASS' || !isDeletion(call)) return;
    deleted = isInside ? { ...deleted, last: Math.max(deleted.last, last) } : { chrom, after: pos, last };
  };
}
