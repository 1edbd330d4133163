// The therapies that a report lists for a finding, from CIViC's predictive evidence.
import { isFusion } from '../sources/tables/civic-names.js';
import { isOfThisTumour, type Applied } from './tumour-evidence.js';
import type { Relation } from './tumour-types.js';

export type Response = 'sensitivity' | 'resistance' | 'reduced_sensitivity' | 'adverse';

export interface Therapy {
  /** Drugs that are given together are joined by `+`, and alternatives by `/`. */
  therapy: string;
  response: Response;
  level: string;
  disease: string;
  relation: Relation;
  /** What CIViC files the evidence under: the change, a class that it is of, or a profile. */
  basis: string | null;
  /** Fusions that the evidence presumes, and that were not looked for. */
  presumes: string[][];
  /** Other studies of the same claim do not support it. */
  isDisputed: boolean;
  /** Where the evidence is for any mutation: the therapies of that class which this change is known to resist. */
  exceptions: string[];
  evidenceIds: string[];
  pubmedIds: string[];
}

const RESPONSES: [RegExp, Response][] = [
  [/^reduced/i, 'reduced_sensitivity'],
  [/^adverse/i, 'adverse'],
  [/^resistance/i, 'resistance'],
  [/^(sensitivity|response)/i, 'sensitivity'],
];

export const responseOf = ({
  type,
  significance,
}: Pick<Applied, 'type' | 'significance'>): Response | undefined =>
  type === 'Predictive' ? RESPONSES.find(([pattern]) => pattern.test(significance))?.[1] : undefined;

const drugsOf = ({ therapies }: Applied) =>
  therapies
    .split(/,(?!\d)/)
    .map((drug) => drug.trim())
    .sort();

function therapyOf(each: Applied): string {
  const joint = { Combination: ' + ', Substitutes: ' / ' }[each.interaction] ?? ', ';
  return drugsOf(each).join(joint);
}

/** Each of several substitutes is a treatment of its own, and a combination is one. */
const treatmentsOf = (each: Applied) =>
  each.interaction === 'Substitutes' ? drugsOf(each) : [drugsOf(each).join()];
const sharesTreatment = (a: Applied, b: Applied) =>
  treatmentsOf(a).some((one) => treatmentsOf(b).includes(one));

const isAnyMutation = ({ variant }: Applied) =>
  variant?.category?.kind === 'mutation' && !variant.category.exons;

/** Case reports count only in this tumour type, and experiments in none. */
const isListed = (each: Applied) => each.level <= (isOfThisTumour(each) ? 'C' : 'B');

const isSensitiveAsAnyMutation = (each: Applied) =>
  each.isSupported && isAnyMutation(each) && responseOf(each) === 'sensitivity';

const isOwnResistance = (each: Applied) =>
  each.isSupported && each.level <= 'C' && !isAnyMutation(each) && responseOf(each) === 'resistance';

/** EGFR's mutations respond to erlotinib, but T790M does not. */
function isOverruled(each: Applied, all: Applied[]): boolean {
  const contradicts = (other: Applied) =>
    isOwnResistance(other) &&
    (other.relation !== 'other' || other.disease === each.disease) &&
    sharesTreatment(each, other);
  return isSensitiveAsAnyMutation(each) && all.some(contradicts);
}

/** An insertion in EGFR's exon 20 is known to resist one of the class's drugs, which casts doubt on the others. */
function exceptionsOf(each: Applied, all: Applied[]): string[] {
  if (!isSensitiveAsAnyMutation(each)) return [];
  const ofClass = all.filter((other) => isSensitiveAsAnyMutation(other) && other.disease === each.disease);
  const resisted = all.filter(isOwnResistance).flatMap(treatmentsOf);
  return [...new Set(ofClass.flatMap(treatmentsOf))].filter((treatment) => resisted.includes(treatment));
}

/**
 * One for each therapy and response, at its best level; this tumour type's come first. `present` has, in upper case,
 * CIViC's names for the other findings, without which evidence for a combination is left out.
 */
export function therapiesOf(evidence: Applied[], present: ReadonlySet<string> = new Set()): Therapy[] {
  const lacking = ({ needs }: Applied) =>
    needs.filter((group) => !group.some((name) => present.has(name.toUpperCase())));
  const isPresumable = (group: string[]) => group.some((name) => isFusion(name) && !name.startsWith('NOT '));
  const all = evidence.filter(
    (each) => each.isSure && each.therapies && responseOf(each) && lacking(each).every(isPresumable),
  );
  const isElsewhere = (each: Applied) => Number(!isOfThisTumour(each));
  const listed = all
    .filter((each) => each.isSupported && isListed(each) && !isOverruled(each, all))
    .sort(
      (a, b) =>
        isElsewhere(a) - isElsewhere(b) ||
        a.level.localeCompare(b.level) ||
        therapyOf(a).localeCompare(therapyOf(b)),
    );

  const rows: { best: Applied; therapy: Therapy }[] = [];
  for (const each of listed) {
    const therapy = therapyOf(each);
    const response = responseOf(each)!;
    const earlier = rows.find(
      (row) =>
        row.therapy.therapy === therapy && row.therapy.response === response && row.best.level <= each.level,
    );
    if (earlier) {
      const { best } = earlier;
      if (best.level === each.level && best.disease === each.disease && best.variant === each.variant) {
        earlier.therapy.evidenceIds.push(...each.ids);
        earlier.therapy.pubmedIds.push(...each.pubmedIds);
      }
      continue;
    }
    const { level, disease, relation, variant, needs } = each;
    const presumes = lacking(each);
    const together = needs.flat().filter((name) => present.has(name.toUpperCase()));
    const isDisputed = all.some(
      (other) =>
        !other.isSupported &&
        responseOf(other) === response &&
        (isOfThisTumour(other) || other.disease === disease) &&
        sharesTreatment(each, other),
    );
    const basis = variant && [variant.fullName, ...together].join(' + ');
    const sources = { evidenceIds: [...each.ids], pubmedIds: [...each.pubmedIds] };
    rows.push({
      best: each,
      therapy: {
        therapy,
        response,
        level,
        disease,
        relation,
        basis,
        presumes,
        isDisputed,
        exceptions: exceptionsOf(each, all),
        ...sources,
      },
    });
  }
  return rows.map(({ therapy }) => therapy);
}
