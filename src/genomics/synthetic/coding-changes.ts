import type { Allele } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import { normalise } from '../normalise.js';
import { reverseComplement } from '../sequence.js';
import type { SyntheticGene } from './genes.js';

/** A change of the first whole codon that matches `from`, well inside an exon. */
const CODON_CHANGES = {
  missense_variant: { from: /^GC.$/, offset: 0, to: 'A' }, // Ala → Thr
  synonymous_variant: { from: /^(CT|GT|TC|CC|AC|GG)[ACT]$/, offset: 2, to: 'G' },
  stop_gained: { from: /^(CAA|CAG|CGA|GAA|GAG|AAA|AAG)$/, offset: 0, to: 'T' },
};

/** Bases taken out and put in, at the start of a codon. */
const INDELS = {
  frameshift_deletion: { removed: 2, added: '' },
  frameshift_insertion: { removed: 0, added: 'C' },
  inframe_deletion: { removed: 6, added: '' },
  inframe_insertion: { removed: 0, added: 'GCC' },
};

export type CodingChange = keyof typeof CODON_CHANGES | keyof typeof INDELS | 'splice_donor_variant';

/** Clear of the splice region. */
const EXON_MARGIN = 15;

/** The Sequence Ontology term that a change gets. */
export function consequenceOf(change: CodingChange): string {
  return change.startsWith('frameshift') ? 'frameshift_variant' : change;
}

/** A normalised allele with a chosen effect on a gene. `exon` counts from 1 along the transcript. */
export function codingAllele(
  genome: Genome,
  gene: SyntheticGene,
  exon: number,
  change: CodingChange,
): Allele {
  const { chrom, start, end } = gene.cds[exon - 1]!;
  const isForward = gene.strand === '+';
  const oriented = (bases: string) => (isForward ? bases : reverseComplement(bases));
  /** `offset` counts along the transcript from the first coding base of the exon. */
  const edit = (offset: number, removed: number, added: string) => {
    const from = isForward ? start + offset : end - offset - removed;
    const ref = genome.bases(chrom, from, from + removed);
    return normalise({ chrom, pos: from + 1, ref, alt: oriented(added) }, genome);
  };
  if (change === 'splice_donor_variant') return edit(end - start, 1, 'A');

  const basesBefore = gene.cds.slice(0, exon - 1).reduce((sum, part) => sum + part.end - part.start, 0);
  const firstCodon = EXON_MARGIN + ((3 - (basesBefore % 3)) % 3);
  if (change in INDELS) {
    const { removed, added } = INDELS[change as keyof typeof INDELS];
    return edit(firstCodon + 30, removed, added);
  }
  const { from, offset, to } = CODON_CHANGES[change as keyof typeof CODON_CHANGES];
  const coding = oriented(genome.bases(chrom, start, end));
  for (let at = firstCodon; at < coding.length - EXON_MARGIN; at += 3)
    if (from.test(coding.slice(at, at + 3))) return edit(at + offset, 1, to);
  throw new RangeError(`Exon ${exon} of ${gene.symbol} has no codon for a ${change}`);
}
