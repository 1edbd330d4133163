// The official schemas, from the test data.
import { Validator } from '@cfworker/json-schema';
import { Ajv2019 } from 'ajv/dist/2019.js';
import addFormats from 'ajv-formats';
import { execaSync } from 'execa';
import { Fhir } from 'fhir';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch, sharedData } from './files.js';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** Each of these gives what is wrong with a document, and so an empty list for a sound one. */
export function schemaFaults(schema, document) {
  return new Validator(schema, '2020-12')
    .validate(document)
    .errors.map((each) => `${each.instanceLocation}: ${each.error}`);
}

export const clinvarFaults = (submission) =>
  schemaFaults(readJson(sharedData('exchange/clinvar/submission_api_schema.json')), submission);

let validatePacket;
export function phenopacketFaults(packet) {
  const base = 'classpath:/org/phenopackets/phenopackettools/validator/jsonschema/';
  if (!validatePacket) {
    const folder = sharedData('exchange/phenopacket/jsonschema');
    const ajv = addFormats(new Ajv2019({ strict: false, allErrors: true }));
    for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.json'))) {
      const { $schema: _, ...schema } = readJson(join(folder, name));
      ajv.addSchema({ ...schema, $id: base + name });
    }
    validatePacket = ajv.getSchema(`${base}v2/phenopacket-schema.json`);
  }
  return validatePacket(packet)
    ? []
    : validatePacket.errors.map((each) => `${each.instancePath}: ${each.message}`);
}

let guide: string;
function elementsOf(profile: string) {
  if (!guide) {
    guide = scratch();
    const archive = sharedData('exchange/fhir/hl7.fhir.uv.genomics-reporting-3.0.0.tgz');
    execaSync('tar', ['xzf', archive, '-C', guide, '--wildcards', 'package/StructureDefinition-*']);
  }
  return readJson(join(guide, `package/StructureDefinition-${profile.split('/').at(-1)}.json`)).snapshot
    .element;
}

const hasCoding = (concepts, { system, code }) =>
  [concepts]
    .flat()
    .some((concept) => concept?.coding?.some((each) => each.system === system && each.code === code));

/** The parts of a profile that need no terminology server: required fields, fixed codes, and each component's type and count. */
function profileFaults(resource) {
  const elements = elementsOf(resource.meta.profile[0]);
  const faults = [];
  const slices = new Map();
  for (const { id, min, patternCodeableConcept, patternCoding, patternCode } of elements) {
    const [, field, inner, ...deeper] = id.split('.');
    if (!field || deeper.length > 0) continue;
    const value = resource[field.split(':')[0]];
    const coding = patternCodeableConcept?.coding[0] ?? patternCoding;
    if (!inner && min > 0 && [value ?? []].flat().length < min) faults.push(`${id} is required`);
    if (!inner && patternCode && value !== patternCode) faults.push(`${id} must be ${patternCode}`);
    if (coding && field.startsWith('component:'))
      slices.set(coding.code, { id: id.replace(/\.code$/, ''), coding });
    else if (coding && !hasCoding(value, coding)) faults.push(`${id} must have ${coding.code}`);
  }
  for (const component of resource.component ?? []) {
    const slice = slices.get(component.code.coding[0].code);
    if (!slice || !hasCoding(component.code, slice.coding)) {
      faults.push(`no component ${component.code.coding[0].code}`);
      continue;
    }
    const element = (id) => elements.find((each) => each.id === id);
    const { type, binding } = element(`${slice.id}.value[x]`);
    if (!type.some(({ code }) => `value${code[0].toUpperCase()}${code.slice(1)}` in component))
      faults.push(`${slice.id} has another type`);
    if (binding?.strength === 'required' && !component.valueCodeableConcept?.coding)
      faults.push(`${slice.id} needs a code`);
    if (
      resource.component.filter((each) => hasCoding(each.code, slice.coding)).length >
      Number(element(slice.id).max)
    )
      faults.push(`${slice.id} is repeated`);
  }
  return faults;
}

/** Against base R4, and the guide's profiles. */
export function fhirFaults(bundle) {
  const { messages } = new Fhir().validate(bundle, { errorOnUnexpected: true });
  const urls = bundle.entry.map(({ fullUrl }) => fullUrl);
  return [
    ...messages
      .filter(({ severity }) => /error|fatal/.test(severity))
      .map(({ location, message }) => `${location}: ${message}`),
    ...(JSON.stringify(bundle).match(/urn:uuid:[^"]+/g) ?? []).filter((url) => !urls.includes(url)),
    ...bundle.entry.flatMap(({ resource }) => (resource.meta ? profileFaults(resource) : [])),
  ];
}
