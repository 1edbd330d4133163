// PS1, PM1, PM5, PP2 and BP1: what is known of the residue and of the gene's other variants.
import type { Strength } from '../../core/variants/criteria.js';
import { overlapsRanges } from '../../core/variants/rule-set.js';
import { NULL_TERMS, residueOf, type Neighbour } from './neighbours.js';
import { mayMakeSpliceSite } from './new-splice-site.js';
import { isOutsideDomains, SPLICEAI } from './predictor-rules.js';
import { numberedEffect } from './rule-sets/apply.js';
import {
  each,
  met,
  notAssessed,
  notMet,
  type Evidence,
  type Suggestion,
  type Suggestions,
  because,
} from './suggestion.js';

const HOTSPOT = { residues: 7, variants: 4 };
const MECHANISM = { variants: 10, missenseShare: 0.8, truncatingShare: 0.9, missenseZ: 3.09 };

export const namesOf = (neighbours: Neighbour[]): string =>
  neighbours
    .slice(0, 5)
    .map(({ cdna, protein }) => [cdna, protein].filter(Boolean).join(' '))
    .join(', ');

const missenseOf = (neighbours: Neighbour[]) => neighbours.filter(({ term }) => term === 'missense_variant');

function byKnownChanges({ target, rules }: Evidence, neighbours: Neighbour[], residue: number): Suggestions {
  const here = missenseOf(neighbours).filter((other) => other.isPathogenic && other.residue === residue);
  const same = here.filter(({ protein }) => protein === target.effects[0]?.columns.protein);
  const provenChanges = (known: Neighbour[]) =>
    new Set(known.flatMap((other) => (other.isCertain ? other.protein : []))).size;
  // The panels give a step less for a variant that is only likely pathogenic.
  const isLowered = (known: Neighbour[]) => rules?.panel !== undefined && provenChanges(known) === 0;
  const others = here.filter((other) => !same.includes(other));
  const isStrong = rules?.PM5_strong === true && provenChanges(others) >= 2;
  if (same.length > 0 && !(isLowered(same) && isStrong))
    return {
      PS1: met('sameChange', { names: namesOf(same) }, isLowered(same) ? 'moderate' : 'strong'),
      PM5: notMet('countedAs', { code: 'PS1' }),
    };
  const strength = isStrong ? 'strong' : isLowered(others) ? 'supporting' : 'moderate';
  return {
    PS1: same.length > 0 ? notMet('countedAs', { code: 'PM5' }) : notMet('noSameChange'),
    PM5:
      others.length > 0 ? met('sameResidue', { names: namesOf(others) }, strength) : notMet('noSameResidue'),
  };
}

function bySpectrum({ target: { row } }: Evidence, neighbours: Neighbour[], residue: number): Suggestions {
  const missense = missenseOf(neighbours);
  const harmful = missense.filter(({ isPathogenic }) => isPathogenic);
  const near = missense.filter(
    (other) => Math.abs((other.residue ?? Infinity) - residue) <= HOTSPOT.residues,
  );
  const nearPathogenic = near.filter(({ isPathogenic }) => isPathogenic).length;
  const nearBenign = near.length - nearPathogenic;
  const pathogenic = neighbours.filter(({ isPathogenic }) => isPathogenic);
  const truncating = pathogenic.filter(({ term }) => NULL_TERMS.includes(term)).length;
  const isMissenseGene =
    (missense.length >= MECHANISM.variants && harmful.length >= MECHANISM.missenseShare * missense.length) ||
    ((row.missense_z ?? 0) > MECHANISM.missenseZ && harmful.length > 0);
  const isTruncatingGene =
    pathogenic.length >= MECHANISM.variants && truncating >= MECHANISM.truncatingShare * pathogenic.length;
  // Even in such a gene, missense changes of some domains do harm.
  const isInSensitivePart = nearPathogenic > 0 || row.domain !== null;
  return {
    PM1: (nearPathogenic >= HOTSPOT.variants && nearBenign === 0 ? met : notMet)('hotspot', {
      pathogenic: nearPathogenic,
      residues: HOTSPOT.residues,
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

function inListedHotspot(evidence: Evidence): Suggestion {
  const { row } = evidence.target;
  const hotspots = evidence.rules?.hotspots ?? [];
  const effect = numberedEffect(evidence);
  const residue = effect && residueOf(effect);
  if (!residue) return notAssessed('rules.otherNumbering');
  const exon = Number.parseInt(effect.columns.exon ?? '');
  const tumours = row.cancer_hotspot_same ?? 0;
  for (const { strength, residues, exons, tumours: least = Infinity } of hotspots) {
    if (overlapsRanges(residues, residue) || overlapsRanges(exons, exon))
      return met('rules.hotspot', { residue }, strength);
    if (tumours >= least) return met('rules.tumours', { tumours }, strength);
  }
  const lacksTumours =
    hotspots.some((each) => each.tumours) && row.not_loaded?.split('&').includes('cancer_hotspots');
  return lacksTumours ? notAssessed('rules.noTumours') : notMet('rules.noHotspot', { residue });
}

function inTolerantPart(evidence: Evidence, strength: Strength): Suggestion {
  const { rules, target } = evidence;
  if (rules?.domains !== undefined && !isOutsideDomains(evidence)) return notMet('rules.inDomain');
  const reason = rules?.domains === undefined ? 'rules.everyMissense' : 'rules.outsideDomains';
  const { spliceai } = target.row;
  if (spliceai === null) {
    const [effect] = target.effects;
    if (!effect || target.row.func?.includes('splice') || mayMakeSpliceSite(effect))
      return notAssessed('rules.maySplice');
    // Few such changes alter splicing, but that is not shown, so it counts at most as moderate.
    return strength === 'supporting'
      ? met(reason)
      : met('rules.unscored', { ground: because(reason) }, 'moderate');
  }
  return spliceai <= (rules?.spliceai ?? SPLICEAI).BP4
    ? met(reason, {}, strength)
    : notMet('score', { predictor: 'SpliceAI', score: spliceai });
}

/** In a mitochondrial transfer RNA a base stands for a residue. */
function atKnownBase({ target: { allele }, neighbours }: Evidence): Suggestion {
  if (!neighbours) return notAssessed('noClinvar');
  const here = neighbours.filter(
    (other) => other.isPathogenic && other.isSubstitution && other.pos === allele.pos,
  );
  return here.length > 0 ? met('sameBase', { names: namesOf(here) }, 'supporting') : notMet('noSameBase');
}

function ofOtherChange(evidence: Evidence): Suggestions {
  const { target, rules } = evidence;
  const {
    effects: [effect],
    allele,
    contig,
  } = target;
  const suggestions = each(['PS1', 'PM5', 'PM1', 'PP2', 'BP1'], notMet('notMissense'));
  const isMild = /^(synonymous|inframe)/.test(effect?.term ?? '');
  if (isMild && rules?.BP1 && rules.BP1 !== 'supporting')
    suggestions.BP1 = inTolerantPart(evidence, rules.BP1);
  const isInTransferRna = effect?.isInside && /tRNA/.test(effect.placed.transcript.biotype);
  if (contig === 'MT' && isInTransferRna && allele.ref.length + allele.alt.length === 2)
    suggestions.PM5 = atKnownBase(evidence);
  return suggestions;
}

export function byResidue(evidence: Evidence): Suggestions {
  const { target, neighbours, rules = {} } = evidence;
  const [effect] = target.effects;
  const residue = effect && residueOf(effect);
  if (effect?.term !== 'missense_variant' || !residue) return ofOtherChange(evidence);
  const unused = rules.not_for_missense?.filter((code) => code !== 'PP3' && code !== 'BP4') ?? [];
  return {
    ...(neighbours
      ? { ...byKnownChanges(evidence, neighbours, residue), ...bySpectrum(evidence, neighbours, residue) }
      : each(['PS1', 'PM5', 'PM1', 'PP2', 'BP1'], notAssessed('noClinvar'))),
    ...(rules.hotspots && { PM1: inListedHotspot(evidence) }),
    ...(rules.PP2 && { PP2: met('rules.everyMissense'), BP1: notMet('countedAs', { code: 'PP2' }) }),
    ...(rules.BP1 && { BP1: inTolerantPart(evidence, rules.BP1), PP2: notMet('countedAs', { code: 'BP1' }) }),
    ...each(unused, notMet('rules.notForMissense')),
  };
}
