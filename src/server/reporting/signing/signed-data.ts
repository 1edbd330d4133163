// What a signed version keeps beside its files, for programs to read. It holds no finding that the files withhold.
import type { SignedReport } from '../../../core/contract/reports.js';
import { LANGUAGES, translate } from '../../../core/i18n/translate.js';
import { VERSION } from '../../../core/node/package.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { loadDecided, type Decided } from '../../review/classification/decisions.js';
import { printedFindings } from '../documents/word-findings.js';
import { printedPoints } from '../documents/word-outcome.js';
import type { SignedContent } from '../drafts/content.js';
import type { Finding } from '../drafts/finding.js';
import { answerTo, idOf, type Point } from '../drafts/point.js';
import { reportNumber } from '../drafts/report-number.js';

const FORMAT = 1;

/** `children` and `relatives` name other patients, whose purge could not reach it here. */
const filled = (row: VariantRow) =>
  Object.fromEntries(
    Object.entries(row).filter(([key, value]) => value !== null && key !== 'children' && key !== 'relatives'),
  );

function findingData(finding: Finding, decided: Map<string, Decided>): object {
  if (!('row' in finding)) return { kind: 'other_method', ...finding };
  const { row, known, criteria, ...remarks } = finding;
  return {
    kind: 'called',
    ...remarks,
    ...known,
    criteria,
    verdicts: decided.get(row.id) ?? { acmg: {}, amp: {} },
    variant: filled(row),
  };
}

function pointData(point: Point, { notes }: SignedContent): object {
  const answer = answerTo(point, notes.answers);
  const wording = LANGUAGES.map((language) => [language, translate(language, point.printed ?? point.text)]);
  return {
    id: idOf(point),
    kind: point.kind,
    level: point.level,
    text: Object.fromEntries(wording) as object,
    answer: answer
      ? { reason: answer.reason, filled_by: answer.filled_by, author: answer.author, created: answer.created }
      : null,
  };
}

function treatmentData({ treatment, signing, panel }: SignedContent): object | null {
  if (!treatment || signing.status === 'error') return null;
  const findings = panel.variants_clinical_interpretation ? treatment.findings : [];
  return {
    civic: treatment.release,
    therapies: findings.flatMap(({ key, therapies }) =>
      therapies.map((therapy) => ({ finding: key, ...therapy })),
    ),
    places: treatment.places,
  };
}

export async function signedData(
  { db }: Pick<Services, 'db'>,
  report: SignedContent,
  files: SignedReport['files'],
): Promise<object> {
  const { sample, notes, measured, signing } = report;
  const decided = measured ? await loadDecided(db, measured) : new Map<string, Decided>();
  const { id, name, type_vc, type_hs, run, tumour_type } = sample;
  return {
    format: FORMAT,
    varya: VERSION,
    number: reportNumber(id, notes.version),
    status: signing.status,
    issued: report.issued,
    amendment_reason: notes.amendment_reason,
    laboratory: report.laboratory,
    sample: { id, name, type_vc, type_hs, run, tumour_type, project: report.projectName },
    patient: {
      ...patientOf(sample),
      gender: sample.gender,
      patient_id: sample.patient_id,
      phenotypes: notes.phenotypes,
    },
    conclusion: notes.conclusion,
    secondary_consent: notes.secondary_consent,
    findings: printedFindings(report).map((finding) => findingData(finding, decided)),
    treatment: treatmentData(report),
    points: printedPoints(report).map((point) => pointData(point, report)),
    series: report.series,
    gene_lists: notes.geneLists,
    result: measured && {
      uuid: measured.run.uuid,
      assembly: measured.analysis.assembly,
      panel: measured.analysis.panel_name,
      normal: measured.provenance.normal ?? null,
      sources: fromJson(measured.run.sources),
      qc: { ...fromJson(measured.analysis.qc_summary), verdict: measured.qc.verdict },
      biomarkers: measured.biomarkers.map((row) => filled(row)),
      tumour: measured.run.copy_number && fromJson(measured.run.copy_number).tumour,
      genes_examined: measured.examined?.genes.map((gene) => gene.name) ?? null,
      genes_not_assessed: measured.unassessed.map((gene) => gene.name),
    },
    signatures: signing.signatures,
    files,
  };
}
