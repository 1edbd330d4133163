// PVS1 for a large event inside a gene, by the branches for deletions and duplications of Abou Tayoun et al. 2018.
import type { Effect } from '../consequences/effect.js';
import { isExact, type Extent } from '../consequences/extent.js';
import type { Neighbour } from './neighbours.js';
import { met, notAssessed, notMet, type Suggestion } from './suggestion.js';
import { decaysAt, withoutDecay } from './truncation.js';

/** Whether losing the gene causes disease is for the caller to have asked. */
export function nullEvent(effect: Effect, extent: Extent, neighbours: Neighbour[]): Suggestion {
  const { type, isPoint } = extent;
  const { placed, taken } = effect;
  const { cds } = placed;
  if (!cds || !taken) return notMet('notNull');
  const { part, bases } = taken;
  if (part.isWhole) return type === 'deletion' ? met('ablation') : notMet('notNull');
  const from = Math.max(bases.start, cds.start);
  const to = Math.min(bases.end, cds.end);
  const isBrokenIntron = type === 'breakend' && from > cds.start && from < cds.end;
  if (from >= to && !isBrokenIntron) return notMet('event.noncoding');

  const first = Math.floor((from - cds.start) / 3) + 1;
  const residues = (cds.end - cds.start) / 3;
  const pathogenicWithin = (last: number, isCounted: (each: Neighbour) => boolean = () => true) =>
    neighbours.filter(
      (each) =>
        each.isPathogenic &&
        isCounted(each) &&
        each.residue !== null &&
        each.residue >= first &&
        each.residue <= last,
    ).length;
  const cutShort = () => withoutDecay(residues - first + 1, effect, pathogenicWithin(Infinity));

  if (isPoint || type === 'inversion')
    return decaysAt(placed, from)
      ? met('event.broken', {}, type === 'breakend' ? 'strong' : 'very_strong')
      : cutShort();
  if (type === 'duplication') {
    if (part.frame !== 'out' || !decaysAt(placed, to)) return notAssessed('event.unknownCopy');
    // Only reads across the junction give exact ends, and they show the copy to lie in tandem.
    return isExact(extent) ? met('event.tandem') : met('event.presumedTandem', {}, 'strong');
  }
  if (type !== 'deletion') return notAssessed('event.unknownFrame');
  if (from < cds.start + 3) return met('event.startLost');
  if (to > cds.end - 3) return cutShort();
  if (!part.frame) return notAssessed('event.unknownFrame');
  if (part.frame === 'out') {
    // What is left of the transcript must still have a junction after the new stop.
    return decaysAt(placed, to) ? met('event.frameshift') : cutShort();
  }
  const last = Math.ceil((to - cds.start) / 3);
  // Exons that are lost in frame take their truncating variants with them, so only missense ones show that they matter.
  return withoutDecay(
    (to - from) / 3,
    effect,
    pathogenicWithin(last, ({ term }) => term === 'missense_variant'),
  );
}
