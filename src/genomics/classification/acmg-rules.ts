// The ACMG/AMP criteria that data can suggest. ClinVar's verdict on the variant itself gives no points.
import type { AcmgCode, Strength } from '../../core/variants/criteria.js';
import type { Annotated } from '../annotation/annotator.js';
import { isWellReviewedPathogenic } from './clinvar-classes.js';
import { NULL_TERMS, residueOf, type Neighbour } from './neighbours.js';
import { nullVariant } from './null-variant.js';
import { LEAST_ALLELES, populationOf } from './population.js';
import { bySegregation } from './segregation.js';
import { met, modesOf, notAssessed, notMet, type Evidence, type Suggestion } from './suggestion.js';

export type Suggestions = Partial<Record<AcmgCode, Suggestion>>;

const FREQUENCIES = { standAlone: 0.05, tooCommon: 0.01, tooCommonDominant: 0.001, rareRecessive: 0.0001 };
const HEALTHY_HOMOZYGOTES = 5;
const HOTSPOT = { residues: 7, variants: 4 };
const MECHANISM = { variants: 10, missenseShare: 0.8, truncatingShare: 0.9, missenseZ: 3.09 };
/** Pejaver et al. 2022, strongest first. */
const REVEL_DAMAGING: [number, Strength][] = [
  [0.932, 'strong'],
  [0.773, 'moderate'],
  [0.644, 'supporting'],
];
const REVEL_HARMLESS: [number, Strength][] = [
  [0.003, 'very_strong'],
  [0.016, 'strong'],
  [0.183, 'moderate'],
  [0.29, 'supporting'],
];
/** Well inside the model's own classes, which part at 0.34 and 0.564. It is never more than supporting here. */
const ALPHAMISSENSE = { damaging: 0.8, harmless: 0.15 };
const SPLICEAI = { damaging: 0.2, harmless: 0.1 };

const each = (codes: AcmgCode[], suggestion: Suggestion): Suggestions =>
  Object.fromEntries(codes.map((code) => [code, suggestion]));
const termOf = ({ effects }: Annotated) => effects[0]?.term;
const namesOf = (neighbours: Neighbour[]) =>
  neighbours
    .slice(0, 5)
    .map(({ cdna, protein }) => `${cdna} ${protein}`)
    .join(', ');

function byPopulation({ target, facts }: Evidence): Suggestions {
  const population = populationOf(target.row);
  if (!population) return each(['PM2', 'BA1', 'BS1', 'BS2'], notAssessed('noGnomad'));
  const { highest, proven, alleles, homozygotes, hemizygotes, isException } = population;
  const { isDominant, isRecessive } = modesOf(target);
  const isRare = highest === 0 || (isRecessive && highest < FREQUENCIES.rareRecessive);
  const PM2 = (isRare ? met : notMet)(highest === 0 ? 'absent' : 'frequency', { frequency: highest });
  if (isException) return { PM2, ...each(['BA1', 'BS1', 'BS2'], notMet('exception')) };
  const limit = isDominant && !isRecessive ? FREQUENCIES.tooCommonDominant : FREQUENCIES.tooCommon;
  const against = (most: number, isMet: boolean) =>
    alleles !== null && alleles < LEAST_ALLELES
      ? notMet('fewAlleles', { alleles, least: LEAST_ALLELES })
      : (isMet ? met : notMet)('frequencyLimit', { frequency: proven, limit: most });
  const isKnown = isWellReviewedPathogenic(target.row) || facts?.isClassedPathogenic;
  // Founder variants and those of low penetrance are common and pathogenic. The figures still show.
  const unlessKnown = (suggestion: Suggestion) =>
    isKnown && suggestion.state === 'met'
      ? notMet('knownPathogenic', { figures: suggestion.evidence })
      : suggestion;
  const inHealthy = homozygotes + hemizygotes >= HEALTHY_HOMOZYGOTES ? met : notMet;
  const isStandAlone = proven > FREQUENCIES.standAlone;
  return {
    PM2,
    BA1: unlessKnown(against(FREQUENCIES.standAlone, isStandAlone)),
    BS1:
      isStandAlone && !isKnown
        ? notMet('countedAs', { code: 'BA1' })
        : unlessKnown(against(limit, proven > limit)),
    BS2: unlessKnown(
      inHealthy(hemizygotes > 0 ? 'hemizygotes' : 'homozygotes', { homozygotes, hemizygotes }),
    ),
  };
}

function byResidue({ target, neighbours }: Evidence): Suggestions {
  const codes: AcmgCode[] = ['PS1', 'PM5', 'PM1', 'PP2', 'BP1'];
  const [effect] = target.effects;
  const residue = effect && residueOf(effect);
  if (effect?.term !== 'missense_variant' || !residue) return each(codes, notMet('notMissense'));
  if (!neighbours) return each(codes, notAssessed('noClinvar'));
  const missense = neighbours.filter(({ term }) => term === 'missense_variant');
  const harmful = missense.filter(({ isPathogenic }) => isPathogenic);
  const here = harmful.filter((other) => other.residue === residue);
  const same = here.filter(({ protein }) => protein === effect.columns.protein);
  const near = missense.filter(
    (other) => Math.abs((other.residue ?? Infinity) - residue) <= HOTSPOT.residues,
  );
  const nearCounts = {
    pathogenic: near.filter(({ isPathogenic }) => isPathogenic).length,
    residues: HOTSPOT.residues,
  };
  const nearBenign = near.length - nearCounts.pathogenic;
  const pathogenic = neighbours.filter(({ isPathogenic }) => isPathogenic);
  const truncating = pathogenic.filter(({ term }) => NULL_TERMS.includes(term)).length;
  const isMissenseGene =
    (missense.length >= MECHANISM.variants && harmful.length >= MECHANISM.missenseShare * missense.length) ||
    ((target.row.missense_z ?? 0) > MECHANISM.missenseZ && harmful.length > 0);
  const isTruncatingGene =
    pathogenic.length >= MECHANISM.variants && truncating >= MECHANISM.truncatingShare * pathogenic.length;
  // Even in such a gene, missense changes of some domains do harm.
  const isInSensitivePart = nearCounts.pathogenic > 0 || target.row.domain !== null;
  return {
    PS1: same.length > 0 ? met('sameChange', { names: namesOf(same) }) : notMet('noSameChange'),
    PM5:
      same.length > 0
        ? notMet('countedAs', { code: 'PS1' })
        : here.length > 0
          ? met('sameResidue', { names: namesOf(here) })
          : notMet('noSameResidue'),
    PM1: (nearCounts.pathogenic >= HOTSPOT.variants && nearBenign === 0 ? met : notMet)('hotspot', {
      ...nearCounts,
      benign: nearBenign,
    }),
    PP2: (isMissenseGene ? met : notMet)('missenseShare', {
      pathogenic: harmful.length,
      all: missense.length,
    }),
    BP1:
      isTruncatingGene && isInSensitivePart
        ? notMet('sensitivePart')
        : (isTruncatingGene && !isMissenseGene ? met : notMet)('truncatingShare', {
            truncating,
            all: pathogenic.length,
          }),
  };
}

function byLength({ target }: Evidence): Suggestions {
  const { allele, reach, row } = target;
  const term = termOf(target);
  if (term === 'stop_lost') return { PM4: met('lengthChanges'), BP3: notMet('notInRepeat') };
  if (term !== 'inframe_deletion' && term !== 'inframe_insertion')
    return each(['PM4', 'BP3'], notMet('notInFrame'));
  // Three copies of the unit, at the least.
  const isInRepeat =
    reach !== null && reach.end - reach.start >= 3 * Math.abs(allele.ref.length - allele.alt.length);
  return isInRepeat && row.domain === null
    ? { PM4: notMet('inRepeat'), BP3: met('inRepeat') }
    : { PM4: met('lengthChanges'), BP3: notMet('notInRepeat') };
}

function byMissensePredictors({ row: { revel, alphamissense } }: Annotated): Suggestions {
  if (revel !== null) {
    const score = { predictor: 'REVEL', score: revel };
    const at = (strength: Strength | undefined) =>
      strength ? met('score', score, strength) : notMet('score', score);
    return {
      PP3: at(REVEL_DAMAGING.find(([least]) => revel >= least)?.[1]),
      BP4: at(REVEL_HARMLESS.find(([most]) => revel <= most)?.[1]),
    };
  }
  if (alphamissense === null) return each(['PP3', 'BP4'], notAssessed('noMissenseScore'));
  const score = { predictor: 'AlphaMissense', score: alphamissense };
  return {
    PP3: (alphamissense >= ALPHAMISSENSE.damaging ? met : notMet)('score', score),
    BP4: (alphamissense <= ALPHAMISSENSE.harmless ? met : notMet)('score', score),
  };
}

function byPredictors({ target }: Evidence): Suggestions {
  const { spliceai, impact, func } = target.row;
  const isSilent = func === 'synonymous_variant';
  const BP7 = isSilent ? notAssessed('noSpliceScore') : notMet('notSilent');
  if (impact === 'HIGH') return { ...each(['PP3', 'BP4'], notMet('countedAs', { code: 'PVS1' })), BP7 };
  const predicted = termOf(target) === 'missense_variant' ? byMissensePredictors(target) : undefined;
  if (spliceai === null) return { ...(predicted ?? each(['PP3', 'BP4'], notAssessed('noSpliceScore'))), BP7 };

  const score = { predictor: 'SpliceAI', score: spliceai };
  const isHarmless = spliceai <= SPLICEAI.harmless;
  const bySplicing = (isMet: boolean) => (isMet ? met : notMet)('score', score);
  const isDamaging = spliceai >= SPLICEAI.damaging;
  return {
    PP3:
      predicted?.PP3 && (predicted.PP3.state === 'met' || !isDamaging)
        ? predicted.PP3
        : bySplicing(isDamaging),
    BP4:
      predicted?.BP4 && isHarmless
        ? predicted.BP4
        : bySplicing(isHarmless && (impact === 'LOW' || impact === 'MODIFIER')),
    BP7: isSilent ? bySplicing(isHarmless) : BP7,
  };
}

function byFamily({ target, facts }: Evidence): Suggestions {
  if (!facts) return each(['PS2', 'PM6', 'PM3', 'BP2'], notAssessed('noParents'));
  const { deNovo, partners, isHomozygous } = facts;
  const { isDominant, isRecessive } = modesOf(target);
  const named = (phase: string) =>
    partners
      .filter((partner) => partner.phase === phase)
      .map(({ name }) => name)
      .join(', ');
  const trans = named('trans');
  const cis = named('cis');
  const unphased = named('unknown');
  const origin = (wanted: string) =>
    deNovo ? (deNovo === wanted ? met : notMet)(`deNovo_${deNovo}`) : notAssessed('noParents');
  const inRecessiveGene = () => {
    if (trans) return met('inTrans', { names: trans });
    if (unphased) return met('unphased', { names: unphased }, 'supporting');
    return isHomozygous ? met('homozygous', {}, 'supporting') : notMet('noPartner');
  };
  const isDominantTrans = trans && isDominant && !isRecessive;
  return {
    PS2: origin('proved'),
    PM6: origin('assumed'),
    PM3: isRecessive ? inRecessiveGene() : isDominant ? notMet('notRecessive') : notAssessed('noMode'),
    BP2: cis
      ? met('inCis', { names: cis })
      : isDominantTrans
        ? met('inTrans', { names: trans })
        : notMet(partners.length > 0 ? 'partnerSaysNothing' : 'noPartner'),
  };
}

/** A criterion that is left out needs a person. */
export function suggestCriteria(evidence: Evidence): Suggestions {
  return {
    PVS1: nullVariant(evidence),
    ...byPopulation(evidence),
    ...byResidue(evidence),
    ...byLength(evidence),
    ...byPredictors(evidence),
    ...byFamily(evidence),
    ...bySegregation(evidence),
  };
}
