// A report in words: what a Word template can name, and what the PDF lays out. Each is labelled by `report:field.<name>`.
import { PATIENT_FIELDS } from '../../../core/contract/patient.js';

/** Who and what was tested, in the order in which it is printed. */
export const DETAILS = [
  'full_name',
  'date_of_birth',
  'year_of_birth',
  'sex',
  'internal_id',
  'sample',
  'normal',
  'material',
  'tumour_type',
  'lpu',
  'doctor',
  'lpu_sample',
  'laboratory',
  'project',
  'panel',
  'analysis',
  'genome',
  'collection_date',
  'admission_date',
  'analysed',
  'issued',
] as const;
/** The clinical question. */
export const REFERRAL = [
  'diagnosis',
  'phenotypes',
  'absent_phenotypes',
  'clinical_status',
  'age_of_manifestation',
  'nationality',
  'extra_info',
] as const;

export const TEXT_FIELDS = [
  ...new Set([
    ...(['title', 'research_type', 'number', 'patient', 'outcome', 'conclusion'] as const),
    ...DETAILS,
    ...REFERRAL,
    ...PATIENT_FIELDS,
    ...(['no_findings', 'secondary_notice', 'qc_verdict', 'gaps_summary', 'coverage_summary'] as const),
    ...(['therapies_note', 'wild_type_note', 'not_wild_type'] as const),
  ]),
];

const FINDING_COLUMNS = [
  'gene',
  'transcript',
  'cdna',
  'protein',
  'position',
  'effect',
  'nomenclature',
  'genotype',
  'zygosity',
  'allele_fraction',
  'reads',
  'classification',
  'criteria',
  'evidence',
  'origin',
  'phase',
  'clinvar',
  'expert_panel',
  'disease',
  'diseases',
  'inheritance',
  'method',
  'confirmation',
  'warnings',
  'comment',
  'conclusion',
  'long_conclusion',
  'description',
] as const;

/** What follows a finding's evidence, each under its label. */
export const FINDING_FACTS = [
  'position',
  'effect',
  'nomenclature',
  'reads',
  'diseases',
  'clinvar',
  'expert_panel',
  'method',
  'confirmation',
  'comment',
] as const;

export const LIST_FIELDS = {
  details: ['label', 'value'],
  paired_details: ['label', 'value', 'next_label', 'next_value'],
  referral: ['label', 'value'],
  limitations: ['text'],
  familial_variants: ['followed', 'result', 'basis'],
  next_steps: ['text'],
  findings: FINDING_COLUMNS,
  germline_findings: FINDING_COLUMNS,
  secondary_findings: FINDING_COLUMNS,
  series: ['followed', 'sample', 'date', 'measured'],
  biomarkers: ['biomarker', 'result', 'basis'],
  therapies: ['finding', 'therapy', 'response', 'level', 'tumour_type', 'filed_under', 'source'],
  wild_type: ['gene', 'place', 'depth', 'detection_limit'],
  hotspots: ['hotspot', 'position', 'depth', 'detection_limit', 'seen'],
  qc_warnings: ['text'],
  qc_figures: ['label', 'value'],
  coverage: ['gene', 'transcript', 'mean_depth', 'covered'],
  not_assessed: ['text'],
  gaps: ['position', 'gene', 'exon', 'bases', 'least_depth', 'reason', 'pathogenic'],
  methods: ['text'],
  limits: ['text'],
  signatures: ['role', 'signer', 'signed'],
} as const;

export type TextField = (typeof TEXT_FIELDS)[number];
export type ListField = keyof typeof LIST_FIELDS;
export type RowOf<List extends ListField> = Record<(typeof LIST_FIELDS)[List][number], string>;

/** An empty text is not known, or does not apply. */
export type ReportText = Record<TextField, string> & { [List in ListField]: RowOf<List>[] } & {
  /** That this is a draft or an amendment. No template can leave these out. */
  notices: string[];
};
