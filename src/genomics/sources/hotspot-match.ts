import type { Source } from '../../core/analysis/reference.js';
import type { Effect } from '../consequences/effect.js';
import { changeOf, isInFrameIndel, MISSENSE } from './change-shape.js';
import { loadTable } from './gene-sources.js';
import { residuesOf } from './protein-edits.js';
import type { Annotated } from './reader.js';
import { readCancerHotspots, type CancerHotspot } from './tables/cancer-hotspots.js';
import { factsFinder } from './tables/gene-facts.js';

/** The source writes a silent change as `T125T`. */
const listedName = (effect: Effect) => changeOf(effect.columns.protein).replace(/^([A-Z])(\d+)=$/, '$1$2$1');

/** A residue where only stops recur is no hotspot for a missense change. Its letter guards against another numbering. */
function liesIn({ name, isIndel, residues, changes }: CancerHotspot, effect: Effect): boolean {
  const change = listedName(effect);
  if (isIndel) {
    const [first = 0, last = 0] = residuesOf(change) ?? [];
    return isInFrameIndel(effect) && first <= residues[1] && last >= residues[0];
  }
  if (change in changes) return true;
  const isMissense = (each: string) => MISSENSE.test(each) && each.at(0) !== each.at(-1);
  return isMissense(change) && change.slice(0, -1) === name && Object.keys(changes).some(isMissense);
}

/** Gives the function that fills the columns of cancerhotspots.org. */
export async function openCancerHotspots(
  sources: Pick<Source, 'kind' | 'path'>[],
  home?: string,
): Promise<(target: Annotated) => void> {
  const entries = await loadTable(sources, 'cancer_hotspots', readCancerHotspots, home);
  if (!entries) return () => {};
  const hotspotsOf = factsFinder(entries);
  return ({ effects, row }) => {
    const gene = effects[0]?.placed.transcript.gene;
    for (const effect of effects) {
      if (!effect.columns.protein || effect.placed.transcript.gene !== gene) continue;
      const hotspot = hotspotsOf(gene)?.find((each) => liesIn(each, effect));
      if (!hotspot) continue;
      row.cancer_hotspot = hotspot.name;
      row.cancer_hotspot_tumours = hotspot.tumours;
      row.cancer_hotspot_same = hotspot.changes[listedName(effect)] ?? 0;
      return;
    }
  };
}
