// The ACMG/AMP criteria that data can suggest. ClinVar's verdict on the variant itself gives no points.
import { byPopulation } from './frequency-rules.js';
import { nullVariant, likeKnownTruncations } from './null-variant.js';
import { byPredictors } from './predictor-rules.js';
import { byResidue } from './residue-rules.js';
import { applyRuleSet } from './rule-sets/apply.js';
import { bySegregation } from './segregation.js';
import { likeKnownSplicing } from './splice-site.js';
import { each, met, modesOf, notAssessed, notMet, type Evidence, type Suggestions } from './suggestion.js';

function byLength({ target }: Evidence): Suggestions {
  const { allele, reach, row } = target;
  const term = target.effects[0]?.term;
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
  const PVS1 = nullVariant(evidence);
  const suggestions = {
    PVS1,
    ...byPopulation(evidence, PVS1.state === 'met'),
    ...byResidue(evidence),
    ...likeKnownTruncations(evidence, PVS1),
    ...likeKnownSplicing(evidence, PVS1),
    ...byLength(evidence),
    ...byPredictors(evidence),
    ...byFamily(evidence),
    ...bySegregation(evidence),
  };
  return applyRuleSet(suggestions, evidence);
}
