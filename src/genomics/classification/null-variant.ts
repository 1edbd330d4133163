// PVS1, by the decision tree of Abou Tayoun et al. 2018.
import type { Effect } from '../consequences/effect.js';
import { extentOf } from '../consequences/extent.js';
import { NULL_TERMS, residueOf, type Neighbour } from './neighbours.js';
import { nullEvent } from './null-event.js';
import { met, notAssessed, notMet, type Evidence, type Suggestion } from './suggestion.js';
import { decaysAt, isPathogenicNull, PROVING_VARIANTS, withoutDecay } from './truncation.js';

const INTOLERANT_PLI = 0.9;

function truncation(effect: Effect, neighbours: Neighbour[]): Suggestion {
  const residue = residueOf(effect);
  if (residue === null) return notAssessed('unnamedChange');
  const { frameStart, protein } = effect.placed.translation;
  // A frameshift stops further on; `fsTer?` never does.
  const [, further] = /fsTer(\d+|\?)/.exec(effect.columns.protein ?? '') ?? [];
  const stopResidue = residue + (further === '?' ? Infinity : Number(further ?? 1) - 1);
  if (decaysAt(effect.placed, frameStart + 3 * (stopResidue - 1)))
    return met('decay', { residue: stopResidue });
  const beyond = neighbours.filter((each) => isPathogenicNull(each) && (each.residue ?? 0) > residue);
  return withoutDecay(protein.length - residue + 1, effect, beyond.length);
}

/** The exon beside the broken site is taken to be skipped. */
function splicing(effect: Effect, pos: number, neighbours: Neighbour[]): Suggestion {
  const { placed } = effect;
  const edges = placed.exons.map((exon) => (effect.term === 'splice_donor_variant' ? exon.end : exon.start));
  const distances = edges.map((edge) => Math.abs(edge - pos * placed.transcript.strand));
  const exon = placed.exons[distances.indexOf(Math.min(...distances))]!;
  const cds = placed.cds!;
  const from = Math.max(exon.offset, cds.start);
  const to = Math.min(exon.offset + exon.end - exon.start, cds.end);
  if (from >= to) return notMet('noncodingExon');
  const [first, last] = [from, to].map((offset) => Math.ceil((offset - cds.start) / 3)) as [number, number];
  const isShifted = (to - from) % 3 !== 0 || from === cds.start;
  if (isShifted && decaysAt(placed, to)) return met('skipShifts');
  const isLost = ({ residue }: Neighbour) =>
    residue !== null && residue >= first && (isShifted || residue <= last);
  // An exon that is skipped in frame takes its truncating variants with it, so only missense ones show that it matters.
  const proving = neighbours.filter(
    (each) => each.isPathogenic && isLost(each) && (isShifted || each.term === 'missense_variant'),
  );
  return withoutDecay((isShifted ? placed.translation.protein.length : last) - first, effect, proving.length);
}

function startLoss({ placed }: Effect, neighbours: Neighbour[]): Suggestion {
  const next = placed.translation.protein.indexOf('M', 1) + 1 || Infinity;
  const before = neighbours.filter(
    ({ isPathogenic, residue }) => isPathogenic && residue !== null && residue < next,
  );
  return met('startLoss', { variants: before.length }, before.length > 0 ? 'moderate' : 'supporting');
}

export function nullVariant({ target, neighbours }: Evidence): Suggestion {
  const {
    row,
    allele,
    effects: [effect],
  } = target;
  if (row.impact === null || row.impact === 'UNKNOWN') return notAssessed('unnamedChange');
  const nullTerms = [...NULL_TERMS, 'start_lost', 'transcript_ablation'];
  const isNull =
    effect?.placed.cds && (effect.taken ? row.impact === 'HIGH' : nullTerms.includes(effect.term));
  if (!isNull) return notMet('notNull');
  if (!neighbours && row.pli === null) return notAssessed('noMechanismSource');
  const variants = neighbours?.filter(isPathogenicNull).length ?? 0;
  // Intolerance alone shows selection, and not a disease.
  const isIntolerantDiseaseGene = (row.pli ?? 0) >= INTOLERANT_PLI && (row.omim !== null || variants > 0);
  if (variants < PROVING_VARIANTS && !isIntolerantDiseaseGene)
    return notAssessed('noMechanism', { variants });

  if (effect.taken) return nullEvent(effect, extentOf(allele), neighbours ?? []);
  if (effect.term === 'transcript_ablation') return met('ablation');
  if (effect.term === 'start_lost') return startLoss(effect, neighbours ?? []);
  return effect.term.startsWith('splice')
    ? splicing(effect, allele.pos, neighbours ?? [])
    : truncation(effect, neighbours ?? []);
}
