// A signed report as a bundle of HL7's Genomics Reporting guide (FHIR R4).
import type {
  Bundle,
  BundleEntry,
  DiagnosticReport,
  FhirResource,
  Observation,
  Patient,
  Reference,
  Specimen,
} from 'fhir/r4.js';
import type { SignedData } from '../../../core/contract/signed-content.js';
import type { Language } from '../../../core/i18n/translate.js';
import { digestOf } from '../../platform/digest.js';
import { answer, GENETICS, loinc, profile } from './fhir-codes.js';
import {
  biomarkerObservation,
  diagnosticImplications,
  familialObservation,
  therapeuticImplication,
  variantObservation,
} from './fhir-observations.js';
import { isMeasurement, reportedIn, summaryOf, versionOf } from './signed-findings.js';

/** The same report always gives the same ids, so a receiver can tell that it has it already. */
class Entries {
  readonly all: BundleEntry[] = [];

  constructor(private readonly seed: string) {}

  add(resource: FhirResource): Reference {
    const id = digestOf([this.seed, this.all.length]).replace(
      /^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
      '$1-$2-8$3-a$4-$5',
    );
    this.all.push({ fullUrl: `urn:uuid:${id}`, resource: { ...resource, id } });
    return { reference: `urn:uuid:${id}` };
  }
}

const identifiers = (values: Record<string, string | null>) =>
  Object.entries(values).flatMap(([text, value]) => (value ? { type: { text }, value } : []));

function patientOf({ patient }: SignedData): Patient {
  return {
    resourceType: 'Patient',
    identifier: identifiers({ patient_id: patient.patient_id }),
    name: patient.full_name ? [{ text: patient.full_name }] : [],
    gender: patient.gender,
    birthDate: patient.date_of_birth ?? patient.year_of_birth?.toString(),
  };
}

function specimenOf({ sample, patient }: SignedData, subject: Reference): Specimen {
  return {
    resourceType: 'Specimen',
    identifier: identifiers({ sample: sample.name, internal_id: patient.internal_id }),
    subject,
    type: patient.material ? { text: patient.material } : undefined,
    receivedTime: patient.admission_date ?? undefined,
    collection: patient.collection_date ? { collectedDateTime: patient.collection_date } : undefined,
  };
}

function addObservations(
  report: SignedData,
  language: Language,
  add: (observation: Observation) => Reference,
): void {
  if (report.status === 'error') return;
  const references = new Map<string, Reference>();
  for (const call of report.result?.biomarkers ?? [])
    references.set(call.id, add(biomarkerObservation(call)));
  for (const reported of reportedIn(report).filter((each) => !isMeasurement(each))) {
    const variant = add(variantObservation(reported, report.result?.assembly ?? '', language));
    references.set(reported.key, variant);
    if (!reported.isRefuted) diagnosticImplications(reported, variant).forEach(add);
  }
  for (const therapy of report.treatment?.therapies ?? []) {
    const variant = references.get(therapy.finding);
    if (variant) add(therapeuticImplication(therapy, variant));
  }
  for (const asked of report.familial_variants ?? [])
    if (asked.state !== 'present') add(familialObservation(asked, language));
}

export function fhirBundle(report: SignedData, language: Language): Bundle {
  const entries = new Entries(digestOf(report));
  const subject = entries.add(patientOf(report));
  const specimen = entries.add(specimenOf(report, subject));
  const performer = report.laboratory
    ? [entries.add({ resourceType: 'Organization', name: report.laboratory })]
    : [];
  const signers = report.signatures.map(({ name }) =>
    entries.add({ resourceType: 'Practitioner', name: [{ text: name }] }),
  );
  const { issued } = report;
  const effectiveDateTime = report.patient.collection_date ?? undefined;

  const result: Reference[] = [];
  addObservations(report, language, (observation) => {
    const reference = entries.add({
      ...observation,
      subject,
      specimen,
      performer,
      issued,
      effectiveDateTime,
    });
    result.push(reference);
    return reference;
  });
  const actions = (report.next_steps ?? [])
    .filter((step) => step[language])
    .map((step) => ({
      url: profile('recommended-action'),
      valueReference: entries.add({
        resourceType: 'Task',
        meta: { profile: [profile('followup-recommendation')] },
        status: 'requested',
        intent: 'proposal',
        description: step[language],
        for: subject,
      }),
    }));
  const diagnostic: DiagnosticReport = {
    resourceType: 'DiagnosticReport',
    meta: { profile: [profile('genomic-report')] },
    language,
    extension: actions,
    identifier: identifiers({ report: report.number }),
    status: report.status === 'error' ? 'cancelled' : versionOf(report) > 1 ? 'amended' : 'final',
    category: [GENETICS],
    code: loinc('51969-4', 'Genetic analysis report'),
    subject,
    effectiveDateTime,
    issued,
    performer,
    resultsInterpreter: signers,
    specimen: [specimen],
    result,
    conclusion:
      [report.amendment_reason, summaryOf(report, language)].filter(Boolean).join('\n') || undefined,
    conclusionCode: report.status === 'error' ? [] : [answer(report.status)],
  };
  entries.add(diagnostic);
  return { resourceType: 'Bundle', type: 'collection', timestamp: issued, entry: entries.all.toReversed() };
}
