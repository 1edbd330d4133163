// Whether two calls lie on one copy of a gene.
import type { VariantRow } from '../../core/variants/variant.js';
import { parentOfOrigin } from './models.js';

export type Phase = 'trans' | 'cis' | 'unknown';

type Phased = Pick<VariantRow, 'father' | 'mother' | 'phase'>;

function byParents(a: Phased, b: Phased): Phase {
  const [first, second] = [a, b].map(({ father, mother }) => parentOfOrigin(father, mother));
  if (first === 'unknown' || second === 'unknown') return 'unknown';
  return first === second ? 'cis' : 'trans';
}

/** Phase set 0 is a whole chromosome phased by statistics, which is too often wrong. */
function byReads(a: Phased, b: Phased): Phase {
  const [setA, setB] = [a, b].map(({ phase }) => phase?.replace(/:\d+$/, ''));
  if (!setA || setA !== setB || setA.endsWith(':0')) return 'unknown';
  return a.phase === b.phase ? 'cis' : 'trans';
}

/** Of two heterozygous calls. Where the parents and the reads disagree, it is not known. */
export function phaseOf(a: Phased, b: Phased): Phase {
  const parents = byParents(a, b);
  const reads = byReads(a, b);
  if (parents === 'unknown') return reads;
  return reads === 'unknown' || reads === parents ? parents : 'unknown';
}
