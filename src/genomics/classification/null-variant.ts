// PVS1, by the decision tree of Abou Tayoun et al. 2018.
import { isEstablished, isSupported } from '../../core/contract/gene-diseases.js';
import { overlapsRanges } from '../../core/variants/rule-set.js';
import type { Effect } from '../consequences/effect.js';
import { DOSAGE_SCORES } from '../sources/tables/dosage.js';
import { extentOf } from '../consequences/extent.js';
import { NULL_TERMS, residueOf } from './neighbours.js';
import { nullEvent } from './null-event.js';
import { numberedEffect, weaker } from './rule-sets/apply.js';
import { splicing } from './splice-site.js';
import { met, notAssessed, notMet, type Evidence, type Suggestion, type Suggestions } from './suggestion.js';
import { cutShort, decaysAt, isPathogenicNull, PROVING_VARIANTS } from './truncation.js';

const INTOLERANT_PLI = 0.9;

const isNull = ({ placed, taken, term, columns }: Effect) =>
  placed.cds !== null &&
  (taken ? columns.impact === 'HIGH' : [...NULL_TERMS, 'start_lost', 'transcript_ablation'].includes(term));

/** Why losing the gene is not known to cause disease. Undefined where it is. */
function doubtOfMechanism({
  target: { row },
  neighbours,
  rules,
  diseases,
  haploinsufficiency,
}: Evidence): Suggestion | undefined {
  if (rules?.loss_of_function !== undefined)
    return rules.loss_of_function ? undefined : notMet('rules.notMechanism');
  if (haploinsufficiency === DOSAGE_SCORES.established) return undefined;
  if (diseases?.length && !diseases.some(isSupported)) return notAssessed('contestedGene');
  const established = diseases?.filter(isEstablished) ?? [];
  const isRecessive =
    haploinsufficiency === DOSAGE_SCORES.recessive ||
    established.some(({ inheritance }) => inheritance.includes('AR') || inheritance.includes('XLR'));
  if (haploinsufficiency === DOSAGE_SCORES.unlikely && !isRecessive) return notMet('dosageUnlikely');
  if (!neighbours && row.pli === null) return notAssessed('noMechanismSource');
  const variants = neighbours?.filter(isPathogenicNull).length ?? 0;
  // Nearly every recessive disease comes of lost function, so there one known null variant is enough.
  if (variants >= (isRecessive ? 1 : PROVING_VARIANTS)) return undefined;
  // Intolerance alone shows selection, and not a disease.
  const hasDisease = diseases ? established.length > 0 : row.omim !== null;
  const isIntolerant = (row.pli ?? 0) >= INTOLERANT_PLI && (hasDisease || variants > 0);
  return isIntolerant ? undefined : notAssessed('noMechanism', { variants });
}

function truncation(evidence: Evidence, effect: Effect): Suggestion {
  const residue = residueOf(effect);
  if (residue === null) return notAssessed('unnamedChange');
  // A frameshift stops further on; `fsTer?` never does.
  const [, further] = /fsTer(\d+|\?)/.exec(effect.columns.protein ?? '') ?? [];
  const stopResidue = residue + (further === '?' ? Infinity : Number(further ?? 1) - 1);
  return decaysAt(effect.placed, effect.placed.translation.frameStart + 3 * (stopResidue - 1))
    ? met('decay', { residue: stopResidue })
    : cutShort(evidence, effect, residue, stopResidue);
}

function startLoss({ neighbours = [], rules }: Evidence, { placed }: Effect): Suggestion {
  const own = rules?.PVS1?.start_loss;
  if (own) return own === 'none' ? notMet('rules.notApplicable') : met('rules.startLoss', {}, own);
  const next = placed.translation.protein.indexOf('M', 1) + 1 || Infinity;
  const before = neighbours.filter(
    ({ isPathogenic, residue }) => isPathogenic && residue !== null && residue < next,
  );
  return met('startLoss', { variants: before.length }, before.length > 0 ? 'moderate' : 'supporting');
}

/** The gene has a MANE transcript, and the variant is a null one only on others. */
function isOnMinorTranscript({ target: { effects } }: Evidence, { placed }: Effect): boolean {
  const { gene } = placed.transcript;
  const mane = gene.transcripts.filter(({ rank }) => rank.startsWith('mane'));
  return (
    mane.length > 0 && !effects.some((effect) => mane.includes(effect.placed.transcript) && isNull(effect))
  );
}

export function nullVariant(evidence: Evidence): Suggestion {
  const { row, allele, effects } = evidence.target;
  const [effect] = effects;
  if (row.impact === null || row.impact === 'UNKNOWN') return notAssessed('unnamedChange');
  if (!effect || !isNull(effect)) return notMet('notNull');
  const doubt = doubtOfMechanism(evidence);
  if (doubt) return doubt;
  if (isOnMinorTranscript(evidence, effect)) return notAssessed('minorTranscript');

  if (effect.taken) return nullEvent(effect, extentOf(allele), evidence.neighbours ?? []);
  if (effect.term === 'transcript_ablation') return met('ablation');
  if (effect.term === 'start_lost') return startLoss(evidence, effect);
  if (!effect.term.startsWith('splice')) return truncation(evidence, effect);
  const spliced = splicing(evidence, effect);
  return {
    ...spliced,
    strength: weaker(spliced.strength ?? 'very_strong', evidence.rules?.PVS1?.splice_site),
  };
}

/** Some panels add PM5 to a truncation that takes more than a known pathogenic one does. */
export function likeKnownTruncations(
  evidence: Evidence,
  { state, strength = 'very_strong' }: Suggestion,
): Suggestions {
  const effect = numberedEffect(evidence);
  const isTruncation = effect?.term === 'stop_gained' || effect?.term === 'frameshift_variant';
  if (!isTruncation || state !== 'met' || strength !== 'very_strong') return {};
  const residues = evidence.rules?.PM5_truncating;
  return residues && overlapsRanges(residues, residueOf(effect) ?? 0)
    ? { PM5: met('rules.truncating', { residues }, 'supporting') }
    : {};
}
