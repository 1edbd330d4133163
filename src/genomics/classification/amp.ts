// Somatic tiers (AMP/ASCO/CAP 2017). Twelve lines are summed, but evidence sets the tier: by the sum alone a rare
// variant that no source knows would be benign.
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { Message, MessageParams } from '../../core/i18n/translate.js';
import { CBP_CODES, type CbpCode } from '../../core/variants/criteria.js';
import type { Annotation } from '../../core/variants/variant.js';
import type { CivicVariant } from '../sources/tables/civic.js';
import { clinvarGroup, isWellReviewedPathogenic } from './clinvar-classes.js';
import { POPULATION_COLUMNS, populationOf } from './population.js';
import { because } from './suggestion.js';

export const AMP_COLUMNS = [
  ...POPULATION_COLUMNS,
  ...(['impact', 'pli', 'civic', 'clinvar_CLNSIG', 'clinvar_ONC', 'clinvar_SCI'] as const),
  ...(['clinvar_stars', 'clinvar_CLNSIGCONF'] as const),
  ...(['sift_pred', 'polyphen_pred', 'revel', 'cadd', 'alphamissense'] as const),
];

/** A site's own columns of these names are read as somatic databases: any value means that the variant is listed. */
export const SOMATIC_DATABASES = ['cosmic', 'icgc', 'hotspot'] as const;

export type AmpRow = Pick<Annotation, (typeof AMP_COLUMNS)[number]> &
  Partial<Record<(typeof SOMATIC_DATABASES)[number], unknown>>;

export interface Tumour {
  type: string | null;
  /** The genes that CIViC has evidence for, each with its categories of variants; undefined without CIViC. */
  cancerGenes: ReadonlyMap<string, Pick<CivicVariant, 'name' | 'evidence'>[]> | undefined;
}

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

const RARE = 0.0001;
const COMMON = 0.01;
const INTOLERANT_PLI = 0.9;

const line = (score: number | null, reason: string, params?: MessageParams): Line => ({
  score,
  evidence: because(reason, params),
});

/** Each of the `civic` column's terms is `level: type, significance, disease (therapies)`. */
function civicItems(row: AmpRow, tumourType: string | null) {
  const wanted = tumourType?.toLowerCase();
  return (row.civic?.split('&') ?? []).map((text) => {
    const lower = text.toLowerCase();
    const isThisTumour = lower.endsWith(`, ${wanted}`) || lower.includes(`, ${wanted} (`);
    return { text, level: text.charAt(0), isThisTumour: Boolean(wanted) && isThisTumour };
  });
}

/** The gene's categories that have evidence of a kind, each with its best level: `Exon 19 Deletion (A)`. */
export function civicCategories({ gene }: Pick<AmpRow, 'gene'>, { cancerGenes }: Tumour, kind = ''): string {
  const leveled = (cancerGenes?.get(gene ?? '') ?? []).flatMap(({ name, evidence }) => {
    const [best] = evidence.filter((text) => text.startsWith(`: ${kind}`, 1)).sort();
    return best ? { name, level: best.charAt(0) } : [];
  });
  leveled.sort((a, b) => a.level.localeCompare(b.level));
  return leveled.map(({ name, level }) => `${name} (${level})`).join(', ');
}

function knowledge(
  row: AmpRow,
  tumour: Tumour,
): Pick<Record<CbpCode, Line>, 'cbp1' | 'cbp2' | 'cbp3' | 'cbp12'> {
  const items = civicItems(row, tumour.type);
  const best = (
    found: typeof items,
    isStrong: (item: (typeof items)[number]) => boolean,
    kind?: string,
  ): Line => {
    if (isNotLoaded(row, 'civic')) return line(null, 'noCivic');
    const strong = found.filter(isStrong);
    const shown = (strong.length > 0 ? strong : found)
      .slice(0, 5)
      .map(({ text }) => text)
      .join('; ');
    if (found.length > 0) return line(strong.length > 0 ? 2 : 1, 'civic', { items: shown });
    const names = civicCategories(row, tumour, kind);
    return names ? line(0, 'civicCategories', { names }) : line(0, 'noCivicEvidence');
  };
  // Level E is inferred, and is no evidence from patients or experiments.
  const clinical = (kind: string) =>
    best(
      items.filter(({ text, level }) => level !== 'E' && text.startsWith(`: ${kind}`, 1)),
      ({ level, isThisTumour }) => isThisTumour && level <= 'B',
      kind,
    );
  return {
    cbp1: clinical('Predictive'),
    cbp2: clinical('Diagnostic'),
    cbp3: clinical('Prognostic'),
    cbp12: best(items, ({ isThisTumour }) => isThisTumour),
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
  const listing = SOMATIC_DATABASES.filter((name) => row[name] != null);
  if (listing.length > 0) return line(Math.min(2, listing.length), 'listed', { names: listing.join(', ') });
  const loaded = SOMATIC_DATABASES.filter((name) => name in row && !isNotLoaded(row, name));
  return loaded.length > 0
    ? line(0, 'notListed', { names: loaded.join(', ') })
    : line(null, 'noSomaticDatabase');
}

function predictors({ sift_pred, polyphen_pred, revel, cadd, alphamissense }: AmpRow): Line {
  const votes = [
    sift_pred === null ? null : sift_pred === 'D',
    polyphen_pred === null ? null : polyphen_pred !== 'B',
    revel === null ? null : revel >= 0.5,
    cadd === null ? null : cadd >= 20,
    alphamissense === null ? null : alphamissense > 0.564,
  ].filter((vote) => vote !== null);
  const damaging = votes.filter(Boolean).length;
  const score = damaging === 5 ? 2 : damaging >= 3 ? 1 : votes.length - damaging >= 3 ? -1 : 0;
  return line(votes.length < 3 ? null : score, 'votes', { damaging, all: votes.length });
}

export function assessAmp(
  row: AmpRow,
  tumour: Tumour,
  decided: Partial<Record<CbpCode, number>> = {},
): AmpAssessment {
  const population = populationOf(row);
  const isCancerGene = tumour.cancerGenes?.has(row.gene ?? '');
  const suggested: Record<CbpCode, Line> = {
    ...knowledge(row, tumour),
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
    /oncogenic\b/i.test(row.clinvar_ONC ?? '');
  const isProvedBenign =
    !isHarmful &&
    ((population && population.proven >= COMMON && !population.isException) || scores.cbp8 === -1);
  return {
    suggested,
    scores,
    tierScore: Object.values(scores).reduce<number>((sum, score) => sum + (score ?? 0), 0),
    tier: clinical === 2 ? 1 : clinical === 1 || hasClinvarTier ? 2 : isProvedBenign ? 4 : 3,
  };
}
