import type { PlacedTranscript } from '../genes/placed-transcript.js';
import { nameLargeEvent } from '../hgvs/large-event.js';
import { lostEnds, toEffect, type Effect } from './effect.js';
import { onStrand, takenOf, type Extent } from './extent.js';
import { findRegions } from './regions.js';

/** What `<DEL>`, `<DUP>`, `<INV>`, `<INS>`, `<CNV>` or a breakend does. */
export function structuralEffectOn(placed: PlacedTranscript, extent: Extent): Effect {
  const { transcript, cds, read, label } = placed;
  const oriented = onStrand(extent, transcript.strand);
  const { type, inner: span } = oriented;
  const isLoss = type === 'deletion';
  const isGain = type === 'duplication';
  const regions = findRegions(placed, [span]);
  const taken = takenOf(placed, extent);
  const isWhole = taken?.part.isWhole ?? false;
  const hasExon = regions.exons.length > 0;

  // The splice sites inside a copied or inverted stretch stay as they are.
  if (!isLoss && hasExon) regions.terms = regions.terms.filter((term) => !term.startsWith('splice'));
  if (regions.touchesCds) regions.terms.push('coding_sequence_variant');
  if (isWhole && (isLoss || isGain))
    regions.terms = [isLoss ? 'transcript_ablation' : 'transcript_amplification'];
  else if (isLoss && hasExon) regions.terms.push('feature_truncation', ...lostEnds(placed, span));
  else if ((isGain || type === 'insertion') && hasExon) regions.terms.push('feature_elongation');
  else if (type === 'breakend' ? taken : type === 'inversion' && hasExon && !isWhole)
    regions.terms.push('feature_truncation');

  // Past an indel between the transcript and the genome, counting along the genome gives the wrong number.
  const isNumbered = taken && !transcript.difference?.endsWith('indel');
  const name = isNumbered && nameLargeEvent(oriented, { span: placed, read, label });
  return { ...toEffect(placed, { regions, cdna: name ? (cds ? 'c.' : 'n.') + name : null }), taken };
}
