// The codes of HL7's Genomics Reporting guide, version 3.0.0.
import type { CodeableConcept, ObservationComponent } from 'fhir/r4.js';

const GUIDE = 'http://hl7.org/fhir/uv/genomics-reporting';
export const profile = (name: string): string => `${GUIDE}/StructureDefinition/${name}`;

export const SYSTEMS = {
  loinc: 'http://loinc.org',
  guide: `${GUIDE}/CodeSystem/tbd-codes-cs`,
  hgvs: 'http://varnomen.hgvs.org',
  hgnc: 'http://www.genenames.org',
  hpo: 'http://human-phenotype-ontology.org',
  iscn: 'https://iscn.karger.com',
  sequenceOntology: 'http://www.sequenceontology.org',
  units: 'http://unitsofmeasure.org',
};

const DISEASE_SYSTEMS: Record<string, string | undefined> = {
  MONDO: 'http://purl.obolibrary.org/obo/mondo.owl',
  OMIM: 'http://www.omim.org',
  ORPHA: 'http://www.orpha.net',
};

export const concept = (system: string, code: string, text?: string): CodeableConcept => ({
  coding: [{ system, code }],
  text,
});
export const loinc = (code: string, text?: string): CodeableConcept => concept(SYSTEMS.loinc, code, text);

export function diseaseConcept(id: string, name: string | null): CodeableConcept {
  const [prefix = '', number = ''] = id.split(':');
  const system = DISEASE_SYSTEMS[prefix];
  return system ? concept(system, prefix === 'MONDO' ? id : number, name ?? undefined) : { text: name ?? id };
}

export const GENETICS = concept('http://terminology.hl7.org/CodeSystem/v2-0074', 'GE');
export const LABORATORY = concept('http://terminology.hl7.org/CodeSystem/observation-category', 'laboratory');

/** LOINC's answers, each with its words. */
const ANSWERS = {
  present: ['LA9633-4', 'Present'],
  absent: ['LA9634-2', 'Absent'],
  not_assessable: ['LA18198-4', 'No call'],
  indeterminate: ['LA11884-6', 'Indeterminate'],
  GRCh38: ['LA26806-2', 'GRCh38'],
  GRCh37: ['LA14029-5', 'GRCh37'],
  one_based: ['LA30102-0', '1-based character counting'],
  germline: ['LA6683-2', 'Germline'],
  somatic: ['LA6684-0', 'Somatic'],
  maternal: ['LA26320-4', 'Maternal'],
  paternal: ['LA26321-2', 'Paternal'],
  het: ['LA6706-1', 'Heterozygous'],
  hom: ['LA6705-3', 'Homozygous'],
  hemi: ['LA6707-9', 'Hemizygous'],
  heteroplasmic: ['LA6703-8', 'Heteroplasmic'],
  homoplasmic: ['LA6704-6', 'Homoplasmic'],
  CLASS5_PATHOGENIC: ['LA6668-3', 'Pathogenic'],
  CLASS4_LIKELYPATHOGINIC: ['LA26332-9', 'Likely pathogenic'],
  CLASS3_VUS: ['LA26333-7', 'Uncertain significance'],
  CLASS2_LIKELYBENING: ['LA26334-5', 'Likely benign'],
  CLASS1_BENIGN: ['LA6675-8', 'Benign'],
  sensitivity: ['LA6677-4', 'Responsive'],
  resistance: ['LA6676-6', 'Resistant'],
  msi_high: ['LA26203-2', 'MSI-H'],
  msi_stable: ['LA14122-8', 'Stable'],
  positive: ['LA6576-8', 'Positive'],
  negative: ['LA6577-6', 'Negative'],
  vus: ['LA9663-1', 'Inconclusive'],
} as Record<string, [string, string] | undefined>;

/** One that LOINC has no code for stays in words. */
export function answer(name: string): CodeableConcept {
  const known = ANSWERS[name];
  return known ? loinc(...known) : { text: name.replaceAll('_', ' ') };
}

const CHROMOSOMES = [...Array.from({ length: 22 }, (_, at) => String(at + 1)), 'X', 'Y'];
const CHECK_DIGITS = '075319753196420864208531';

/** LOINC numbers them in order. Undefined for any other contig. */
export function chromosomeConcept(contig: string): CodeableConcept | undefined {
  const at = CHROMOSOMES.indexOf(contig);
  return at < 0 ? undefined : loinc(`LA${21254 + at}-${CHECK_DIGITS[at]}`, `Chromosome ${contig}`);
}

const COMPONENTS = {
  gene: '48018-6',
  assembly: '62374-4',
  chromosome: '48000-4',
  reference_sequence: '48013-7',
  coding_hgvs: '48004-6',
  genomic_hgvs: '81290-9',
  iscn: '81291-7',
  variation: '81252-9',
  exact_span: '81254-5',
  inner_span: '81302-2',
  outer_span: '81301-4',
  counting: '92822-6',
  ref: '69547-8',
  alt: '69551-0',
  change_type: '48019-4',
  source_class: '48002-0',
  fraction: '81258-6',
  depth: '82121-5',
  allelic_state: '53034-5',
  parent: '94186-4',
  copy_number: '82155-3',
  significance: '53037-8',
  evidence_level: '93044-6',
  phenotype: '81259-4',
  medication: '51963-7',
  mode: 'condition-inheritance',
  therapeutic_implication: 'therapeutic-implication',
  conclusion: 'conclusion-string',
};

type Value = CodeableConcept | string | number | [low: number, high: number] | undefined | false;

function valueOf(value: Exclude<Value, undefined | false>): Partial<ObservationComponent> {
  if (typeof value === 'string') return { valueString: value };
  if (typeof value === 'number') return { valueQuantity: { value, system: SYSTEMS.units, code: '1' } };
  if (Array.isArray(value)) return { valueRange: { low: { value: value[0] }, high: { value: value[1] } } };
  return { valueCodeableConcept: value };
}

/** Those that have a value. */
export function components(
  ...named: [name: keyof typeof COMPONENTS, value: Value][]
): ObservationComponent[] {
  return named.flatMap(([name, value]) => {
    if (value === undefined || value === false || value === '') return [];
    const code = COMPONENTS[name];
    return { code: concept(/^\d/.test(code) ? SYSTEMS.loinc : SYSTEMS.guide, code), ...valueOf(value) };
  });
}
