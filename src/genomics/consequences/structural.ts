import type { Allele } from '../../core/variants/variant.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import type { Span } from '../genes/transcript.js';
import { lostEnds, toEffect, type Effect } from './effect.js';
import { findRegions } from './regions.js';

/** The bases of a symbolic allele, which follow its anchor; the anchor itself for an insertion or a breakend. */
export function structuralSpan({ pos, end }: Allele): Span {
  return end != null && end > pos ? { start: pos, end } : { start: pos - 1, end: pos };
}

/** What `<DEL>`, `<DUP>`, `<INV>`, `<INS>`, `<CNV>` or a breakend does. Its ends are imprecise, so it gets no name. */
export function structuralEffectOn(placed: PlacedTranscript, allele: Allele): Effect {
  const { start, end } = structuralSpan(allele);
  const span = placed.transcript.strand === 1 ? { start, end } : { start: -end, end: 0 - start };
  const type = /^<([A-Z]+\d*)/.exec(allele.alt)?.[1] ?? 'BND';
  const isLoss = /^(DEL|CN[01])$/.test(type);
  const isGain = /^(DUP|CN([3-9]|\d\d+))$/.test(type);
  const regions = findRegions(placed, [span]);
  const isWhole = span.start <= placed.start && span.end >= placed.end;
  const hasExon = regions.exons.length > 0;

  // The splice sites inside a copied or inverted stretch stay as they are.
  if (!isLoss && hasExon) regions.terms = regions.terms.filter((term) => !term.startsWith('splice'));
  if (regions.touchesCds) regions.terms.push('coding_sequence_variant');
  if (isWhole && (isLoss || isGain))
    regions.terms = [isLoss ? 'transcript_ablation' : 'transcript_amplification'];
  else if (isLoss && hasExon) regions.terms.push('feature_truncation', ...lostEnds(placed, span));
  else if ((isGain || type === 'INS') && hasExon) regions.terms.push('feature_elongation');
  else if (type === 'BND' ? hasExon || regions.introns.length > 0 : type === 'INV' && hasExon && !isWhole)
    regions.terms.push('feature_truncation');
  return toEffect(placed, { regions, cdna: null });
}
