// What a signed version keeps beside its files, for programs to read. It holds no finding that the files withhold.
import type { SignedReport } from '../../../core/contract/reports.js';
import { LANGUAGES, translate } from '../../../core/i18n/translate.js';
import { VERSION } from '../../../core/node/package.js';
import { columnOf } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import { fromJson } from '../../platform/database/values.js';
import { printedFindings } from '../documents/word-findings.js';
import { printedPoints } from '../documents/word-outcome.js';
import { listedCoverage } from '../documents/word-quality.js';
import { wordReport } from '../documents/wording.js';
import type { SignedContent } from '../drafts/content.js';
import { diseasesOf } from '../drafts/finding-diseases.js';
import { hidesOrigin, originOf } from '../drafts/finding-origin.js';
import { type Finding, findingName } from '../drafts/finding.js';
import { answerTo, idOf, type Point } from '../drafts/point.js';
import { reportNumber } from '../drafts/report-number.js';
import { nextSteps } from '../drafts/situations.js';

const FORMAT = 1;

/** Some columns name other patients, whose purge could not reach them here. */
const PARENT_COLUMNS =
  /^(father|mother|father_reads|mother_reads|models|possible_models|family_flags|compound_het)$/;

function filled(row: VariantRow, hasParents = true): object {
  const isKept = (key: string) =>
    columnOf(key)?.origin !== 'family' || (hasParents && PARENT_COLUMNS.test(key));
  return Object.fromEntries(Object.entries(row).filter(([key, value]) => value !== null && isKept(key)));
}

function findingData(finding: Finding, report: SignedContent): object {
  const meaning = {
    name: findingName(finding),
    origin: originOf(finding, report),
    diseases: diseasesOf(finding, report),
  };
  if (!('row' in finding)) return { kind: 'other_method', ...finding, ...meaning };
  const { row, known, criteria, decided, ...remarks } = finding;
  return {
    kind: 'called',
    ...remarks,
    ...known,
    ...meaning,
    criteria,
    verdicts: decided ?? { acmg: {}, amp: {} },
    variant: filled(row, !hidesOrigin(finding, report)),
  };
}

/** As the files have them. */
function wordsData(report: SignedContent): object {
  const en = wordReport(report, 'en');
  const ru = wordReport(report, 'ru');
  return {
    outcome: { en: en.outcome, ru: ru.outcome },
    next_steps: nextSteps(report),
    secondary_notice: { en: en.secondary_notice, ru: ru.secondary_notice },
    limits: en.limits.map(({ text }, at) => ({ en: text, ru: ru.limits[at]?.text })),
  };
}

function termsData({ phenotypes }: SignedContent): object[] {
  return phenotypes.flatMap(({ name, terms, isAbsent }) =>
    terms.map((term) => ({
      id: term.id,
      name: term.name ?? name.replace(` (${term.id})`, ''),
      is_absent: isAbsent,
    })),
  );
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

export function signedData(report: SignedContent, files: SignedReport['files']): object {
  const { sample, notes, measured, signing } = report;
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
      affected: affectedOf(sample),
      phenotypes: notes.phenotypes,
      absent_phenotypes: notes.absentPhenotypes,
      terms: termsData(report),
    },
    ...wordsData(report),
    conclusion: notes.conclusion,
    secondary_choice: notes.consent,
    secondary_consent: notes.secondary_consent,
    findings: printedFindings(report).map((finding) => findingData(finding, report)),
    familial_variants: signing.status === 'error' ? [] : report.familial,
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
      coverage: listedCoverage(report),
    },
    signatures: signing.signatures,
    files,
  };
}
