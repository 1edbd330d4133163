import { PATIENT_FIELDS } from '../../../core/contract/patient.js';
import type { TestScope } from '../../../core/findings/kind.js';
import { KINDS_OF_FINDING } from '../../../core/findings/registry.js';
import { describeSigner } from '../../../core/format/signing.js';
import { formatDate, formatDateTime } from '../../../core/format/values.js';
import { wordAnswer } from '../../../core/format/variant-answer.js';
import { translate, translator, type Language, type Translate } from '../../../core/i18n/translate.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { fromJson } from '../../platform/database/values.js';
import type { SamplePhenotype } from '../../review/phenotypes/hpo.js';
import type { Measured, ReportContent } from '../drafts/content.js';
import { isGermline, type Finding } from '../drafts/finding.js';
import { reportNumber } from '../drafts/report-number.js';
import { nextSteps } from '../drafts/situations.js';
import { DETAILS, REFERRAL, type ReportText, type TextField } from './fields.js';
import { wordBiomarkers } from './word-biomarkers.js';
import { printedFindings, wordFinding } from './word-findings.js';
import { genesFilledBy, wordLimitations, wordOutcome } from './word-outcome.js';
import { wordGaps, wordHotspots, wordMethods, wordQc, wordCoverage } from './word-quality.js';
import { wordSecondaryNotice } from './word-secondary.js';
import { wordSeries } from './word-series.js';
import { wordTreatment } from './word-treatment.js';

function noticesOf(report: ReportContent, t: Translate): string[] {
  const { sample, notes, signing, measured, noLongerCalled, findings } = report;
  const withheld = findings.length - printedFindings(report).length;
  const draft = [
    t('report:draftNotice'),
    ...(measured?.isStale ? [t('report:closing.stale', { name: sample.name })] : []),
    ...noLongerCalled.map((key) => t('report:included.noLongerCalled', { key })),
    ...(withheld > 0 ? [t('report:secondary.withheld', { withheld })] : []),
  ];
  const amendment = {
    number: reportNumber(sample.id, notes.version - 1),
    reason: notes.amendment_reason ?? '',
  };
  return [...(signing ? [] : draft), ...(notes.version > 1 ? [t('report:amendment', amendment)] : [])];
}

/** A bare id tells a doctor nothing. */
function phenotypeText({ name, terms }: SamplePhenotype): string {
  if (!/^(HP:\d{7}[\s;,]*)+$/i.test(name)) return name;
  return terms.map((term) => (term.name ? `${term.name} (${term.id})` : term.id)).join('; ');
}

function detailsOf(
  { sample, projectName, laboratory, notes, measured, treatment, issued, phenotypes }: ReportContent,
  t: Translate,
) {
  const patient = patientOf(sample);
  const known = Object.fromEntries(PATIENT_FIELDS.map((field) => [field, String(patient[field] ?? '')]));
  const { type = sample.type_vc, method = sample.type_hs } = measured?.provenance.settings ?? {};
  return {
    ...(known as Record<(typeof PATIENT_FIELDS)[number], string>),
    date_of_birth: patient.date_of_birth ? formatDate(patient.date_of_birth) : '',
    secondary_choice: t(`core:consent.${notes.consent}`),
    absent_phenotypes: phenotypes
      .filter(({ isAbsent }) => isAbsent)
      .map(phenotypeText)
      .join('; '),
    admission_date: patient.admission_date ? formatDate(patient.admission_date) : '',
    collection_date: patient.collection_date ? formatDate(patient.collection_date) : '',
    sample: sample.name,
    tumour_type: sample.type_vc === 'somat' ? (treatment?.type ?? sample.tumour_type ?? '') : '',
    normal: measured?.provenance.normal ?? '',
    laboratory,
    project: projectName,
    sex: t(`qc:sex.${sample.gender}`),
    phenotypes: phenotypes
      .filter(({ isAbsent }) => !isAbsent)
      .map(phenotypeText)
      .join('; '),
    analysis: `${t(`core:type.${type}`)}, ${t(`core:method.${method}`)}`,
    panel: measured?.analysis.panel_name ?? '',
    genome: measured?.analysis.assembly ?? '',
    analysed: measured ? formatDate(measured.analysis.created) : '',
    issued: formatDate(issued),
  };
}

/** A reader looks for these, and must see that they were not given. The year of birth only stands in for the date. */
function missingDetails(details: ReturnType<typeof detailsOf>, t: Translate): Partial<typeof details> {
  const expected = [
    'material',
    'collection_date',
    'admission_date',
    details.year_of_birth ? null : 'date_of_birth',
  ] as const;
  const missing = expected.flatMap((name) =>
    name && !details[name] ? [[name, t('report:notGiven')] as const] : [],
  );
  return { ...Object.fromEntries(missing), ...(details.date_of_birth && { year_of_birth: '' }) };
}

/** For a table with two to a line, which a template cannot make by itself. */
const inPairs = (details: ReportText['details']): ReportText['paired_details'] =>
  details.flatMap((detail, at) => {
    const next = details[at + 1];
    return at % 2 === 0 ? { ...detail, next_label: next?.label ?? '', next_value: next?.value ?? '' } : [];
  });

/** In the server's time zone, which it names. */
function signingTime(moment: string): string {
  const parts = new Intl.DateTimeFormat('en', { timeZoneName: 'shortOffset' }).formatToParts(
    new Date(moment),
  );
  return `${formatDateTime(moment)} ${parts.find(({ type }) => type === 'timeZoneName')?.value ?? ''}`;
}

function scopeOf(measured: Measured | null): TestScope {
  return {
    found: measured?.kindsFound ?? new Set(),
    isImported: measured?.gaps === null,
    imported: measured?.provenance.imported,
    isTumour: measured?.sample.type_vc === 'somat',
    hasBreakpoints: measured?.provenance.settings.breakpoints === true,
    copyNumber: measured?.run.copy_number ? fromJson(measured.run.copy_number) : null,
  };
}

export function wordReport(report: ReportContent, language: Language): ReportText {
  const t = translator(language);
  const { sample, panel, notes, measured, signing } = report;
  const details = detailsOf(report, t);
  const shown = { ...details, ...missingDetails(details, t) };
  const labelled = (names: readonly (TextField & keyof typeof details)[]) =>
    names.flatMap((name) => (shown[name] ? { label: t(`report:field.${name}`), value: shown[name] } : []));
  const printed = printedFindings(report);
  const sectionOf = (finding: Finding) =>
    isGermline(finding, sample.type_vc) ? 'germline' : finding.is_secondary ? 'secondary' : 'primary';
  const worded = (section: ReturnType<typeof sectionOf>) =>
    printed
      .filter((finding) => sectionOf(finding) === section)
      .map((finding) => wordFinding(finding, report, language));
  const findings = worded('primary');
  const reported = new Set(printed.flatMap((finding) => ('row' in finding ? finding.row.id : [])));
  const signatures = signing?.signatures ?? [];
  const isPair = measured?.analysis.is_paired === 1;
  const isFailed = signing?.status === 'error';
  const assessed = KINDS_OF_FINDING.flatMap((kind) => kind.assessed?.(scopeOf(measured)) ?? []);
  const scope = assessed.map((message) => translate(language, message));
  const limits = [...(sample.type_vc === 'somat' ? [isPair ? 'pair' : 'somatic'] : []), 'negative', 'device'];
  return {
    ...details,
    title: panel.report_name || t('report:title'),
    research_type: panel.research_type,
    number: reportNumber(sample.id, notes.version),
    patient: [details.full_name, details.date_of_birth || details.year_of_birth, sample.name]
      .filter(Boolean)
      .join(', '),
    notices: noticesOf(report, t),
    details: labelled(DETAILS),
    paired_details: inPairs(labelled(DETAILS)),
    referral: labelled(REFERRAL),
    outcome: wordOutcome(report, language),
    limitations: wordLimitations(report, language),
    conclusion: notes.conclusion,
    familial_variants: (isFailed ? [] : report.familial).map((answer) => {
      const { variant, state, ground } = wordAnswer(answer, language);
      return { followed: variant, result: state, basis: ground };
    }),
    next_steps: nextSteps(report).flatMap((step) => (step[language] ? { text: step[language] } : [])),
    findings,
    no_findings:
      findings.length > 0 ? '' : t(signing ? 'report:included.noneSigned' : 'report:included.none'),
    germline_findings: worded('germline'),
    secondary_findings: worded('secondary'),
    series: wordSeries(report, language),
    secondary_notice: wordSecondaryNotice(report, language),
    biomarkers: wordBiomarkers(report, language),
    ...wordTreatment(report, language),
    hotspots: isFailed ? [] : wordHotspots(report, reported, language),
    ...wordQc(measured, language),
    ...wordCoverage(report, language),
    ...wordGaps(measured, language),
    not_assessed: scope.map((text) => ({ text })),
    methods: wordMethods(measured, notes.geneLists, genesFilledBy(report), language),
    limits: [...scope, ...limits.map((name) => t(`report:limits.${name}`))].map((text) => ({ text })),
    signatures: signatures.map(({ signed, ...signer }, index) => ({
      role: t(index === 0 ? 'report:signedBy' : 'report:secondReviewer'),
      signer: describeSigner(signer, t),
      signed: signingTime(signed),
    })),
  };
}
