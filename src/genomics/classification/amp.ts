// Somatic tiers (AMP/ASCO/CAP 2017). Twelve lines are summed, but evidence sets the tier: by the sum alone a rare
// variant that no source knows would be benign.
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { Message, MessageParams } from '../../core/i18n/translate.js';
import { CBP_CODES, type CbpCode } from '../../core/variants/criteria.js';
import type { Annotation } from '../../core/variants/variant.js';
import { printEvidence } from '../sources/tables/civic.js';
import { clinvarGroup, isWellReviewedPathogenic } from './clinvar-classes.js';
import { POPULATION_COLUMNS, populationOf } from './population.js';
import { because } from './suggestion.js';
import {
  counts,
  evidenceFor,
  isOfThisTumour,
  printNeeds,
  type Applied,
  type Tumour,
} from './tumour-evidence.js';
import { isCommon, isOncogenicInClinvar } from './tumour-harm.js';

export const AMP_COLUMNS = [
  ...POPULATION_COLUMNS,
  ...([
    'impact',
    'pli',
    'civic',
    'civic_variants',
    'cancer_hotspot',
    'clinvar_CLNSIG',
    'clinvar_ONC',
    'clinvar_SCI',
  ] as const),
  ...(['clinvar_stars', 'clinvar_CLNSIGCONF'] as const),
  ...(['sift_pred', 'polyphen_pred', 'revel', 'cadd', 'alphamissense'] as const),
];

/** A site's own columns of these names are read as somatic databases: any value means that the variant is listed. */
export const SOMATIC_DATABASES = ['cosmic', 'icgc', 'hotspot'] as const;

export type AmpRow = Pick<Annotation, (typeof AMP_COLUMNS)[number]> &
  Partial<Record<(typeof SOMATIC_DATABASES)[number], unknown>>;

/** A null `score` is not assessed. */
interface Line {
  score: number | null;
  evidence: Message;
}

export interface AmpAssessment {
  suggested: Record<CbpCode, Line>;
  /** With the reviewer's in place of the suggested. */
  scores: Record<CbpCode, number | null>;
  tierScore: number;
  tier: number;
}

export const RARE = 0.0001;
const MOST_SHOWN = 5;
const INTOLERANT_PLI = 0.9;

const line = (score: number | null, reason: string, params?: MessageParams): Line => ({
  score,
  evidence: because(reason, params),
});

function describe(each: Applied): string {
  const name = [each.variant?.fullName, printNeeds(each.needs)].filter(Boolean).join(' + ');
  return name ? `${printEvidence(each)} [${name}]` : printEvidence(each);
}

function clinicalLines(
  row: AmpRow,
  evidence: Applied[],
): Pick<Record<CbpCode, Line>, 'cbp1' | 'cbp2' | 'cbp3' | 'cbp12'> {
  const items = evidence.filter(counts).sort((a, b) => a.level.localeCompare(b.level));
  const best = (found: Applied[], isStrong: (item: Applied) => boolean): Line => {
    if (found.length === 0)
      return isNotLoaded(row, 'civic') ? line(null, 'noCivic') : line(0, 'noCivicEvidence');
    const strong = found.filter(isStrong);
    const shown = new Set((strong.length > 0 ? strong : found).map(describe));
    return line(strong.length > 0 ? 2 : 1, 'civic', { items: [...shown].slice(0, MOST_SHOWN).join('; ') });
  };
  // Level E is inferred, and is no evidence from patients or experiments.
  const clinical = (kind: string) =>
    best(
      items.filter(({ type, level }) => level !== 'E' && type === kind),
      (each) => isOfThisTumour(each) && each.level <= 'B' && each.needs.length === 0,
    );
  return {
    cbp1: clinical('Predictive'),
    cbp2: clinical('Diagnostic'),
    cbp3: clinical('Prognostic'),
    cbp12: best(items, isOfThisTumour),
  };
}

function mutationType({ impact, pli }: AmpRow): Line {
  if (impact === null || impact === 'UNKNOWN') return line(null, 'unnamedChange');
  if (impact !== 'HIGH' && impact !== 'MODERATE') return line(0, 'proteinUnchanged');
  return pli === null
    ? line(null, 'noConstraint')
    : line(Number(pli >= INTOLERANT_PLI), 'score', { predictor: 'pLI', score: pli });
}

function germlineDatabases(row: AmpRow): Line {
  if (isNotLoaded(row, 'clinvar_CLNSIG')) return line(null, 'noClinvar');
  const score = { pathogenic: 1, uncertain: 0, benign: -1 }[clinvarGroup(row.clinvar_CLNSIG) ?? 'uncertain'];
  return row.clinvar_CLNSIG
    ? line(score, 'clinvar', { classes: row.clinvar_CLNSIG })
    : line(0, 'notInClinvar');
}

function somaticDatabases(row: AmpRow): Line {
  const names = [...SOMATIC_DATABASES, 'cancer_hotspot'] as const;
  const inWords = (columns: string[]) => columns.join(', ').replace('cancer_hotspot', 'cancerhotspots.org');
  const listing = names.filter((name) => row[name] != null);
  if (listing.length > 0) return line(Math.min(2, listing.length), 'listed', { names: inWords(listing) });
  const loaded = names.filter((name) => name in row && !isNotLoaded(row, name));
  return loaded.length > 0
    ? line(0, 'notListed', { names: inWords(loaded) })
    : line(null, 'noSomaticDatabase');
}

/** Whether each predictor that has a score says damaging. */
export function predictorVotes({ sift_pred, polyphen_pred, revel, cadd, alphamissense }: AmpRow): boolean[] {
  return [
    sift_pred === null ? null : sift_pred === 'D',
    polyphen_pred === null ? null : polyphen_pred !== 'B',
    revel === null ? null : revel >= 0.5,
    cadd === null ? null : cadd >= 20,
    alphamissense === null ? null : alphamissense > 0.564,
  ].filter((vote) => vote !== null);
}

function predictors(row: AmpRow): Line {
  const votes = predictorVotes(row);
  const damaging = votes.filter(Boolean).length;
  const score = damaging === 5 ? 2 : damaging >= 3 ? 1 : votes.length - damaging >= 3 ? -1 : 0;
  return line(votes.length < 3 ? null : score, 'votes', { damaging, all: votes.length });
}

/** `isDriver` says that it is oncogenic, so that the evidence for any mutation of its gene applies. */
export function assessAmp(
  row: AmpRow,
  tumour: Tumour,
  decided: Partial<Record<CbpCode, number>> = {},
  isDriver = false,
): AmpAssessment {
  const population = populationOf(row);
  const isCancerGene = tumour.knowledge.civic && tumour.knowledge.variantsOf(row.gene).length > 0;
  const suggested: Record<CbpCode, Line> = {
    ...clinicalLines(row, evidenceFor(row, tumour, isDriver)),
    cbp4: mutationType(row),
    cbp5: line(null, 'needsPerson'),
    cbp6: line(null, 'needsPerson'),
    cbp7: population
      ? line(Number(population.highest < RARE), population.highest === 0 ? 'absent' : 'frequency', {
          frequency: population.highest,
        })
      : line(null, 'noGnomad'),
    cbp8: germlineDatabases(row),
    cbp9: somaticDatabases(row),
    cbp10: predictors(row),
    cbp11:
      isCancerGene === undefined
        ? line(null, 'noCivic')
        : line(Number(isCancerGene), isCancerGene ? 'cancerGene' : 'notCancerGene'),
  };
  const scores = Object.fromEntries(
    CBP_CODES.map((code) => [code, decided[code] ?? suggested[code].score]),
  ) as AmpAssessment['scores'];

  const clinical = Math.max(scores.cbp1 ?? 0, scores.cbp2 ?? 0, scores.cbp3 ?? 0);
  const hasClinvarTier = /Tier_II?_/.test(row.clinvar_SCI ?? '');
  const isHarmful =
    scores.cbp8 === 1 ||
    (decided.cbp8 === undefined && isWellReviewedPathogenic(row)) ||
    isOncogenicInClinvar(row);
  const isProvedBenign = !isHarmful && (isCommon(row) || scores.cbp8 === -1);
  return {
    suggested,
    scores,
    tierScore: Object.values(scores).reduce<number>((sum, score) => sum + (score ?? 0), 0),
    tier: clinical === 2 ? 1 : clinical === 1 || hasClinvarTier ? 2 : isProvedBenign ? 4 : 3,
  };
}
