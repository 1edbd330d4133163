import { withFlag, type Call } from '../../core/variants/variant.js';
import { HOMOPLASMY_FRACTION } from '../../genomics/formats/vcf/calls.js';
import { rcrsPosition } from '../../genomics/formats/vcf/mitochondrion.js';
import type { Genome } from '../../genomics/genome.js';

/** Where hg19's own base is the variant, it is carried by the reads that the file counts as reference. */
function fromOtherSide(call: Call): Call | undefined {
  const { ref, alt, read_depth } = call;
  if (call.hz === 'homoplasmic' && (call.ab ?? 1) > 0.99) return undefined;
  const ab = call.ab === null ? null : Math.round((1 - call.ab) * 10_000) / 10_000;
  const allele_depth =
    read_depth === null || call.allele_depth === null ? null : read_depth - call.allele_depth;
  const hz = (ab ?? 0) >= HOMOPLASMY_FRACTION ? 'homoplasmic' : 'heteroplasmic';
  const evidence = call.evidence.map((seen) => ({ ...seen, allele_depth, ab }));
  return { ...call, ref: alt, alt: ref, ab, allele_depth, hz, evidence };
}

/** A call on hg19's chrM as one on the rCRS; undefined if all that it says is that the sample has the rCRS's base. */
export function moveToRcrs(call: Call, genome: Genome): Call | undefined {
  const pos = rcrsPosition(call.pos);
  const end = call.end == null ? null : rcrsPosition(call.end);
  const moved = withFlag({ ...call, pos, end }, 'moved_from_hg19');
  const isRcrsBase = call.ref.length === 1 && call.alt === genome.bases(call.chrom, pos - 1, pos);
  return isRcrsBase ? fromOtherSide(moved) : moved;
}
