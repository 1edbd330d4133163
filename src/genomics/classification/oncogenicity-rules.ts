// What the sources suggest for each criterion of oncogenicity.
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { MessageParams } from '../../core/i18n/translate.js';
import type { OncogenicityCode } from '../../core/variants/oncogenicity.js';
import type { Annotation } from '../../core/variants/variant.js';
import { changeOf } from '../sources/change-shape.js';
import { residuesOf } from '../sources/protein-edits.js';
import { AMP_COLUMNS, predictorVotes, RARE, type AmpRow } from './amp.js';
import { populationOf } from './population.js';
import { met, notAssessed, notMet, type Suggestion } from './suggestion.js';
import { isSuppressor } from './suppressors.js';
import { evidenceFor, type Tumour } from './tumour-evidence.js';
import { COMMON_FREQUENCY, cutsOnlyTheEnd, isOncogenicInClinvar } from './tumour-harm.js';

const OWN_COLUMNS = [
  ...(['alt', 'func', 'protein', 'transcript', 'domain', 'spliceai'] as const),
  ...(['cancer_hotspot_tumours', 'cancer_hotspot_same'] as const),
];
export const SOMATIC_COLUMNS = [...AMP_COLUMNS, ...OWN_COLUMNS];
export type SomaticRow = AmpRow &
  Pick<Annotation, Exclude<(typeof OWN_COLUMNS)[number], 'alt'>> & { alt: string | null };

export type Suggestions = Record<OncogenicityCode, Suggestion>;

const VERY_COMMON_FREQUENCY = 0.05;
const HOTSPOT_TUMOURS = { atResidue: 50, sameChange: 10 };
const SPLICEAI = { none: 0.1, some: 0.2 };
const NULL_VARIANT = /stop_gained|frameshift|splice_(donor|acceptor)_variant|start_lost|transcript_ablation/;
const IN_FRAME = /inframe_|protein_altering/;

/** With a reason of this scheme's own. */
const say = (state: Suggestion['state'], reason: string, params?: MessageParams): Suggestion => ({
  state,
  evidence: { key: `knowledge:evidence.${reason}`, params },
});
const metIf = (holds: boolean) => (holds ? 'met' : 'not_met');
const has = ({ func }: SomaticRow, terms: RegExp) => terms.test(func ?? '');

function nullVariant(row: SomaticRow, tumour: Tumour, suppresses: boolean): Suggestion {
  if (row.impact === null || row.impact === 'UNKNOWN') return notAssessed('unnamedChange');
  if (!has(row, NULL_VARIANT)) return notMet('notNull');
  const params = { gene: row.gene ?? '' };
  if (!suppresses) return say('not_assessed', 'notSuppressor', params);
  const transcript = tumour.transcriptOf?.(row.transcript ?? '');
  const [residue] = residuesOf(changeOf(row.protein)) ?? [];
  return transcript && residue && cutsOnlyTheEnd(transcript, residue)
    ? { ...say('met', 'nullAtEnd', params), strength: 'moderate' }
    : say('met', 'nullInSuppressor', params);
}

function established(row: SomaticRow): Suggestion {
  if (isNotLoaded(row, 'clinvar_ONC')) return notAssessed('noClinvar');
  const isEstablished = isOncogenicInClinvar(row) && !/^likely_oncogenic$/i.test(row.clinvar_ONC ?? '');
  return isEstablished ? say('met', 'oncogenicInClinvar') : say('not_assessed', 'notEstablished');
}

/** Of this very change, and never of its class or its residue. */
function studies(row: SomaticRow, tumour: Tumour): Pick<Suggestions, 'OS2' | 'SBS2'> {
  const own = evidenceFor(row, tumour).filter(
    ({ variant, needs, type }) =>
      /^(Functional|Oncogenic)$/.test(type) &&
      needs.length === 0 &&
      variant?.category === null &&
      !variant.changes.some((change) => /^[A-Z]\d+$/.test(change)),
  );
  const altering = /oncogenicity|gain of|dominant negative|neomorphic/i;
  const suppresses = isSuppressor(row.gene ?? '', tumour.knowledge.variantsOf(row.gene));
  const isAltering = (significance: string) =>
    altering.test(significance) || (suppresses && /loss of/i.test(significance));
  const forIt = own.filter(({ isSupported, significance }) => isSupported && isAltering(significance));
  const against = own.filter(({ isSupported, significance }) =>
    isSupported ? /unaltered/i.test(significance) : /oncogenicity/i.test(significance),
  );
  if (forIt.length + against.length === 0)
    return { OS2: notAssessed('needsPerson'), SBS2: notAssessed('needsPerson') };
  const params = { supporting: forIt.length, against: against.length };
  const stateOf = (items: unknown[], opposed: unknown[]) =>
    items.length > 0 && opposed.length > 0 ? 'not_assessed' : metIf(items.length > 0);
  return {
    OS2: say(stateOf(forIt, against), 'studies', params),
    SBS2: say(stateOf(against, forIt), 'studies', params),
  };
}

function hotspot(row: SomaticRow): Pick<Suggestions, 'OS3' | 'OM3' | 'OP3'> {
  const all = (suggestion: Suggestion) => ({ OS3: suggestion, OM3: suggestion, OP3: suggestion });
  if (isNotLoaded(row, 'cancer_hotspot')) return all(say('not_assessed', 'noHotspots'));
  if (!row.cancer_hotspot) return all(say('not_met', 'notHotspot'));
  // Stops recur at mutable bases anywhere in a suppressor, and OVS1 has counted them.
  if (has(row, NULL_VARIANT)) return all(say('not_met', 'nullHotspot'));
  const params = {
    name: row.cancer_hotspot,
    all: row.cancer_hotspot_tumours ?? 0,
    same: row.cancer_hotspot_same ?? 0,
  };
  const recurs = params.same >= HOTSPOT_TUMOURS.sameChange;
  const isMajor = params.all >= HOTSPOT_TUMOURS.atResidue;
  return {
    OS3: say(metIf(recurs && isMajor), 'hotspot', params),
    OM3: say(metIf(recurs && !isMajor), 'hotspot', params),
    OP3: say(metIf(!recurs), 'hotspot', params),
  };
}

function lengthChange(row: SomaticRow, tumour: Tumour, suppresses: boolean): Suggestion {
  const isInFrame = has(row, IN_FRAME);
  if (!isInFrame && !has(row, /stop_lost/)) return say('not_met', 'sameLength');
  const isCancerGene =
    row.cancer_hotspot !== null ||
    tumour.knowledge
      .variantsOf(row.gene)
      .some(
        ({ category, changes }) =>
          category?.kind === 'mutation' || category?.kind === 'exon' || changes.length > 0,
      );
  const params = { gene: row.gene ?? '' };
  return suppresses || (isInFrame && isCancerGene)
    ? say('met', 'otherLength', params)
    : say('not_assessed', 'unknownRole', params);
}

function predictions(row: SomaticRow): Pick<Suggestions, 'OP1' | 'SBP1'> {
  const both = (suggestion: Suggestion) => ({ OP1: suggestion, SBP1: suggestion });
  if (has(row, NULL_VARIANT)) return both(say('not_met', 'nullPredicted'));
  const { spliceai } = row;
  if ((spliceai ?? 0) >= SPLICEAI.some) {
    const params = { predictor: 'SpliceAI', score: spliceai ?? 0 };
    return { OP1: met('score', params), SBP1: notMet('score', params) };
  }
  const votes = has(row, /missense/) ? predictorVotes(row) : [];
  if (votes.length === 0) return both(say('not_assessed', 'noPredictors'));
  const params = { damaging: votes.filter(Boolean).length, all: votes.length };
  return {
    OP1: say(metIf(params.damaging === params.all), 'votes', params),
    SBP1: say(metIf(params.damaging === 0), 'votes', params),
  };
}

function frequencies(row: SomaticRow): Pick<Suggestions, 'OP4' | 'SBVS1' | 'SBS1'> {
  const population = populationOf(row);
  const unknown = notAssessed('noGnomad');
  if (!population) return { OP4: unknown, SBVS1: unknown, SBS1: unknown };
  const { highest, proven: frequency, isException } = population;
  const over = (limit: number, holds: boolean) =>
    (holds && !isException ? met : notMet)('frequencyLimit', { frequency, limit });
  const isVeryCommon = frequency > VERY_COMMON_FREQUENCY;
  return {
    OP4: (highest < RARE ? met : notMet)(highest === 0 ? 'absent' : 'frequency', { frequency: highest }),
    SBVS1: over(VERY_COMMON_FREQUENCY, isVeryCommon),
    SBS1: over(COMMON_FREQUENCY, frequency > COMMON_FREQUENCY && !isVeryCommon),
  };
}

function silence(row: SomaticRow): Suggestion {
  if (!has(row, /synonymous/)) return say('not_met', 'notSilent');
  if (has(row, /splice/)) return say('not_met', 'nearSplice');
  if (row.spliceai === null) return say('not_assessed', 'noSplicing');
  return (row.spliceai <= SPLICEAI.none ? met : notMet)('score', {
    predictor: 'SpliceAI',
    score: row.spliceai,
  });
}

export function suggestOncogenicity(row: SomaticRow, tumour: Tumour): Suggestions {
  const suppresses = isSuppressor(row.gene ?? '', tumour.knowledge.variantsOf(row.gene));
  return {
    OVS1: nullVariant(row, tumour, suppresses),
    OS1: established(row),
    OM1: row.domain
      ? say('not_assessed', 'inDomain', { domain: row.domain.replaceAll('&', ', ') })
      : notAssessed('needsPerson'),
    OM2: lengthChange(row, tumour, suppresses),
    OM4: has(row, /missense/) ? notAssessed('needsPerson') : say('not_met', 'notMissense'),
    OP2: notAssessed('needsPerson'),
    SBP2: silence(row),
    ...studies(row, tumour),
    ...hotspot(row),
    ...predictions(row),
    ...frequencies(row),
  };
}
