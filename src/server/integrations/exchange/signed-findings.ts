// What every format asks of a signed report.
import type { InheritanceMode } from '../../../core/contract/gene-diseases.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import type { Origin, SignedCall, SignedData, SignedFinding } from '../../../core/contract/signed-content.js';
import { eventTypeOf, type EventType } from '../../../core/findings/event-type.js';
import type { Language } from '../../../core/i18n/translate.js';

/** A finding of either kind, with what older reports lack filled in. */
export interface Reported {
  key: string;
  name: string;
  genes: string[];
  /** Undefined for another method's finding. */
  call: SignedCall | undefined;
  origin: Origin;
  isOfTumour: boolean;
  /** A tumour's own change has none. */
  zygosity: string | undefined;
  /** Only one of these two counts. */
  tier: number | undefined;
  pathogenClass: Exclude<PathogenClass, 'NOCLASS'> | undefined;
  isRefuted: boolean;
  finding: SignedFinding;
}

function reportedOf(finding: SignedFinding, { sample }: SignedData): Reported {
  const call = finding.kind === 'called' ? finding.variant : undefined;
  const isInherited = sample.type_vc === 'germ' || /^(germline|loh)$/.test(call?.somatic_status ?? '');
  const tier = (!isInherited && finding.kind === 'called' && finding.clinical_relevance) || undefined;
  const own =
    finding.kind === 'called'
      ? { key: finding.variant.id, genes: call?.gene, change: call?.cdna ?? call?.id, zygosity: call?.hz }
      : {
          key: `other-${finding.id}`,
          genes: finding.gene,
          change: finding.change,
          zygosity: finding.zygosity,
        };
  return {
    key: own.key,
    name: finding.name ?? [own.genes, own.change].filter(Boolean).join(' '),
    genes: (call && isEvent(call) ? (call.genes ?? call.gene) : own.genes)?.split('&') ?? [],
    call,
    origin: finding.origin ?? (isInherited ? 'germline' : 'tumour'),
    isOfTumour: !isInherited,
    zygosity: (isInherited && own.zygosity) || undefined,
    tier,
    pathogenClass: tier || finding.pathogen_class === 'NOCLASS' ? undefined : finding.pathogen_class,
    isRefuted: finding.confirmation === 'not_confirmed',
    finding,
  };
}

export const reportedIn = (report: SignedData): Reported[] =>
  report.findings.map((finding) => reportedOf(finding, report));

/** As a burden of mutations is. */
export const isMeasurement = ({ call }: Reported): boolean => call !== undefined && call.pos === undefined;

export const isSmall = ({ alt }: SignedCall): boolean => /^[ACGTN]+$/i.test(alt ?? '');
export const isEvent = (call: SignedCall): boolean =>
  call.pos !== undefined && !isSmall(call) && !call.repeat_alleles;

/** `<CNV>` tells no direction, but its key does, by the copy number. */
export function eventOf(call: SignedCall): EventType {
  return eventTypeOf(/<[^>]+>/.exec(call.id)?.[0] ?? call.alt ?? '');
}

/** The first and the last base that an event surely takes, and those that it may reach. */
export function spanOf({ pos = 0, end, outer_start, outer_end }: SignedCall): {
  inner: [number, number];
  outer?: [number, number];
} {
  const inner: [number, number] = end === undefined ? [pos, pos] : [Math.min(pos + 1, end), end];
  return outer_start === undefined && outer_end === undefined
    ? { inner }
    : { inner, outer: [outer_start ?? inner[0], outer_end ?? inner[1]] };
}

export const codingHgvs = ({ transcript, cdna }: SignedCall): string | undefined =>
  transcript && cdna ? `${transcript}:${cdna}` : undefined;

/** An inherited variant of a pair is told as the normal has it. */
export const readsOf = ({ call, isOfTumour }: Reported): { depth?: number; fraction?: number } =>
  !isOfTumour && call?.somatic_status
    ? { depth: call.normal_depth, fraction: call.normal_ab }
    : { depth: call?.read_depth, fraction: call?.ab };

export const versionOf = ({ number }: SignedData): number => Number(number.split('-')[1]);

/** All that must travel with a result, since a negative without its limits is a false claim. */
export function summaryOf(report: SignedData, language: Language): string {
  return [
    report.outcome?.[language],
    report.conclusion,
    ...report.points.map(({ text }) => text[language]),
    report.secondary_notice?.[language],
    ...(report.limits ?? []).map((text) => text[language]),
  ]
    .filter(Boolean)
    .join('\n');
}

/** `lung adenocarcinoma (DOID:3910)`, or either part. */
export function tumourTypeOf({ sample }: SignedData): { id?: string; name?: string } {
  const type = sample.tumour_type ?? '';
  return { id: /DOID:\d+/.exec(type)?.[0], name: type.replace(/\(?DOID:\d+\)?/, '').trim() || undefined };
}

export const CLASS_NAMES = {
  CLASS5_PATHOGENIC: 'Pathogenic',
  CLASS4_LIKELYPATHOGINIC: 'Likely pathogenic',
  CLASS3_VUS: 'Uncertain significance',
  CLASS2_LIKELYBENING: 'Likely benign',
  CLASS1_BENIGN: 'Benign',
};

/** As HPO names them. */
export const MODE_TERMS: Record<InheritanceMode, [id: string, name: string]> = {
  AD: ['HP:0000006', 'Autosomal dominant inheritance'],
  AR: ['HP:0000007', 'Autosomal recessive inheritance'],
  XLD: ['HP:0001423', 'X-linked dominant inheritance'],
  XLR: ['HP:0001419', 'X-linked recessive inheritance'],
  XL: ['HP:0001417', 'X-linked inheritance'],
  YL: ['HP:0001450', 'Y-linked inheritance'],
  MT: ['HP:0001427', 'Mitochondrial inheritance'],
};

/** From the Sequence Ontology. */
export const EVENT_TERMS: Partial<Record<EventType, [id: string, name: string]>> = {
  deletion: ['SO:0001743', 'copy_number_loss'],
  duplication: ['SO:0001742', 'copy_number_gain'],
  copyNumber: ['SO:0001019', 'copy_number_variation'],
  inversion: ['SO:1000036', 'inversion'],
  insertion: ['SO:0000667', 'insertion'],
  breakend: ['SO:0001021', 'chromosome_breakpoint'],
};
