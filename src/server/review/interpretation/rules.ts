// Which calls go in a report, and which samples may be interpreted at all. No SQL here.
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { QcSummary } from '../../../core/analysis/qc.js';
import type { InterpretationSettings, ReviewReason } from '../../../core/contract/interpretation.js';
import type { Message } from '../../../core/i18n/translate.js';
import { PATHOGEN_CLASSES, RELEVANCE_NUMERALS } from '../../../core/variants/classes.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { readPathogenClass, readRelevance } from '../../../genomics/formats/class-names.js';

export const CANDIDATE_COLUMNS = [
  'id',
  'read_depth',
  'ab',
  'filter',
  'technical_artifact',
  'xMD',
  'xMD_relevance',
  'xMD_conflict',
  'warnings',
  'clinvar_CLNSIG',
  'clinvar_CLNSIGCONF',
  'clinvar_SCI',
] as const;
export type Candidate = Pick<VariantRow, (typeof CANDIDATE_COLUMNS)[number]>;

/** On each scale, the classes of one group differ in confidence only, and do not contradict each other. */
const SCALES: readonly (readonly string[])[][] = [
  [PATHOGEN_CLASSES.slice(1, 3), PATHOGEN_CLASSES.slice(3, 4), PATHOGEN_CLASSES.slice(4)],
  [['I', 'II'], ['III'], ['IV']],
];

const numeralOf = (relevance: number | null | undefined): string[] =>
  relevance ? RELEVANCE_NUMERALS.slice(relevance - 1, relevance) : [];

function databaseClasses({ xMD, xMD_relevance, xMD_conflict }: Candidate): string[] {
  return [...(xMD ? [xMD] : []), ...numeralOf(xMD_relevance), ...(xMD_conflict?.split('&') ?? [])];
}

/** `Pathogenic(3)` and `Pathogenic,_low_penetrance` are pathogenic; `risk_factor` is no class. */
function clinvarClasses({ clinvar_CLNSIG, clinvar_CLNSIGCONF, clinvar_SCI }: Candidate): string[] {
  const terms = (text: string | null) =>
    text?.split(/[&|/]/).map((term) => term.replace(/\(.*|,_.*/, '')) ?? [];
  return [
    ...[...terms(clinvar_CLNSIG), ...terms(clinvar_CLNSIGCONF)].flatMap(
      (term) => readPathogenClass(term) ?? [],
    ),
    ...terms(clinvar_SCI).flatMap((term) => numeralOf(readRelevance(term))),
  ];
}

function isDisputed(classes: string[], wanted: string[]): boolean {
  return SCALES.some((groups) => {
    const given = groups
      .map((group) => group.filter((name) => classes.includes(name)))
      .filter(({ length }) => length > 0);
    const reportable = given.filter((group) => group.some((name) => wanted.includes(name)));
    return reportable.length > 0 && reportable.length < given.length;
  });
}

function reviewReasonsOf(call: Candidate, settings: InterpretationSettings): ReviewReason[] {
  const below = (value: number | null, limit: number | undefined, name: 'rd' | 'ab'): ReviewReason[] => {
    if (limit === undefined || (value !== null && value >= limit)) return [];
    return [value === null ? `unknown_${name}` : `low_${name}`];
  };
  const reasons = [
    ...below(call.read_depth, settings.report_low_rd, 'rd'),
    ...below(call.ab, settings.report_low_ab, 'ab'),
  ];
  if (call.filter !== null && call.filter !== 'PASS') reasons.push('filtered');
  if (settings.report_ignore_technical_artifact && call.technical_artifact === null)
    reasons.push('possible_artifact');
  return reasons;
}

/** Undefined for a call that is not reportable. Else the reasons to leave it for a person; with none it goes in. */
export function judgeCall(
  call: Candidate,
  type: MutationType,
  settings: InterpretationSettings,
): ReviewReason[] | undefined {
  if (settings.report_ignore_technical_artifact && call.technical_artifact) return undefined;
  const relevances = type === 'somat' ? settings.report_include_clinical_relevance_classes : [];
  const wanted = [...settings.report_include_pathogen_classes, ...relevances.flatMap(numeralOf)];
  const isWanted = (classes: string[]) => classes.some((name) => wanted.includes(name));
  const applies = (name: string) => type === 'somat' || name.includes('CLASS');
  const own = settings.report_source === 'clinvar' ? [] : databaseClasses(call).filter(applies);
  const clinvar =
    settings.report_source === 'databases' ? [] : clinvarClasses(call).filter((name) => name !== 'NOCLASS');
  if (!isWanted(own) && !isWanted(clinvar)) return undefined;

  // The laboratory's own class outweighs ClinVar's, but does not hide a reportable one from the reviewer.
  const isInConflict = isWanted(own)
    ? isDisputed(own, wanted)
    : own.some((name) => name !== 'NOCLASS') || isDisputed(clinvar, wanted);
  const reasons = reviewReasonsOf(call, settings);
  if (isInConflict) reasons.push('conflict');
  // The class is then that of a part of the allele, of it with a neighbour, or of a large event with other ends.
  const borrowing = isWanted(own) ? /class_of_other_allele/ : /known_(by_part|with_neighbour|by_overlap)/;
  if (borrowing.test(call.warnings ?? '')) reasons.push('other_allele');
  return reasons;
}

/** Why the sample's QC does not allow automatic interpretation. A figure that is unknown meets no threshold. */
export function qcObstacles(qc: QcSummary, type: MutationType, settings: InterpretationSettings): Message[] {
  const figures = {
    mean_dp: qc.mean_dp,
    round_uniformity_cov: qc.uniformity_cov === null ? null : Math.round(qc.uniformity_cov),
    no_covered_nucleotides: qc.no_covered_nucleotides,
  };
  const missed = (Object.keys(figures) as (keyof typeof figures)[]).flatMap((name): Message[] => {
    const value = figures[name];
    const limit = settings[`${type}_ai_${name}`];
    if (limit === undefined) return [];
    const figure = { key: `mutations:ai.figure.${name}` } as const;
    if (value === null) return [{ key: 'mutations:ai.unmeasured', params: { figure } }];
    const isMet = name === 'no_covered_nucleotides' ? value <= limit : value >= limit;
    return isMet ? [] : [{ key: 'mutations:ai.missed', params: { figure, value, limit } }];
  });
  return qc.verdict === 'fail' ? [...missed, { key: 'mutations:ai.qcFailed' }] : missed;
}
