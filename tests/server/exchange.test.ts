// What is signed, as the doctor reads it and as other systems do.
import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { exchange } from '../../src/core/contract/exchange.js';
import { signedContentSchema } from '../../src/core/contract/signed-content.js';
import { submissionOf } from '../../src/server/integrations/exchange/clinvar.js';
import { reportedIn } from '../../src/server/integrations/exchange/signed-findings.js';
import { CHR1, GFF, tabbed, vcf } from '../support/annotation.js';
import { clinvarVcf, keyOf, registerClinic, sampleWith } from '../support/clinic.js';
import { clinvarFaults, fhirFaults, phenopacketFaults, schemaFaults } from '../support/exchange.js';
import { hasSharedData, ROOT, scratchFile, sharedData } from '../support/files.js';
import { DISEASE_OBO } from '../support/knowledge.js';
import { EVENT_FASTA, EVENT_GFF } from '../support/large-events.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import { analyse, attach, testServer, upload } from '../support/server.js';
import { CLASSES, include, signWithReasons } from '../support/signing.js';

const VALIDITY = `GENE SYMBOL,GENE ID (HGNC),DISEASE LABEL,DISEASE ID (MONDO),MOI,CLASSIFICATION
ALPHA,HGNC:1,alpha syndrome,MONDO:0000101,AD,Definitive
ALPHA,HGNC:1,alpha anaemia,MONDO:0000102,AR,Strong
ALPHA,HGNC:1,alpha tremor,MONDO:0000104,AD,Moderate
ALPHA,HGNC:1,alpha rumour,MONDO:0000103,AD,Refuted
`;
const CIVIC = tabbed(
  'gene variant disease doid drugs evidence_type evidence_direction evidence_level clinical_significance evidence_id pubmed_id',
  'ALPHA A2 Lung~Non-small~Cell~Carcinoma 3908 Onib Predictive Supports A Resistance 71 9001',
);
const PATIENT = {
  full_name: 'Test Patient',
  date_of_birth: '1990-02-01',
  gender: 'female',
  material: 'Blood',
  collection_date: '2026-03-04',
  admission_date: '2026-03-05',
  affected: true,
  phenotypes: ['Seizure (HP:0001250)'],
  absent_phenotypes: ['Ataxia (HP:0001251)'],
};
const [STOP, DRIVER] = ['1:22:T', '1:20:T'].map(keyOf);

let user, api, project, germline, somatic, negative;
const jsonOf = async (download) => JSON.parse(String(await bytesOf(download)));

beforeAll(async () => {
  const server = await testServer();
  const sources = {
    genes: GFF + EVENT_GFF,
    gene_validity: VALIDITY,
    civic: CIVIC,
    disease_ontology: DISEASE_OBO,
  };
  await registerClinic(server, { ...sources, clinvar: clinvarVcf({ '1:22:T': 'Pathogenic' }) }, EVENT_FASTA);
  user = await server.user('expert');
  ({ api } = user);
  project = await api.projects.create({ name: 'Signed' });
  await (
    await server.user('admin')
  ).api.advice.update({ situation: 'dominant', en: 'Send the family to room 7.' });

  const calls = [
    `chr1 22 . ${CHR1[21]} T 99 PASS . GT:AD 0/1:20,20`,
    'chr3 1500 . N <DEL> 99 PASS END=3500 GT:CN 0/1:1',
  ];
  const file_id = await upload(user, scratchFile('calls.vcf', vcf(calls, { samples: 'S' })), 'import');
  germline = await analyse(
    user,
    await api.samples.create({ project_id: project.id, name: 'germline', imported: { file_id }, ...PATIENT }),
  );
  const { id } = germline;
  for (const row of (await api.variants.list({ sample_id: id })).results)
    await include(user, id, row.id, CLASSES.pathogenic);
  await api.classification.decide({
    id,
    variant_id: STOP,
    criteria: [{ code: 'PS3', state: 'met', comment: 'No activity in vitro.' }],
  });
  await include(user, id, STOP, CLASSES.likely);
  await include(user, id, STOP, CLASSES.pathogenic);
  await api.variants.decide({ id, variant_id: STOP, comment: 'Test Patient has it from her mother.' });
  await api.reports.addFinding({
    id,
    method: 'MLPA',
    gene: 'BACK',
    change: 'exon 1 gain',
    confirmation: 'not_confirmed',
  });
  await signWithReasons(user, id, 'positive');

  somatic = await sampleWith(
    user,
    project,
    'tumour',
    { '1:20:T': 'het' },
    { type_vc: 'somat', tumour_type: 'lung adenocarcinoma (DOID:3910)' },
  );
  await api.variants.decide({ id: somatic.id, variant_id: DRIVER, in_report: true });
  await api.classification.classify({ id: somatic.id, variant_id: DRIVER, clinical_relevance: 1 });
  await signWithReasons(user, somatic.id, 'positive');

  negative = await sampleWith(
    user,
    project,
    'sister',
    { '1:20:T': 'het', '1:22:T': 'ref' },
    { familial_variants: [STOP, DRIVER.replace('-20-', '-9000-')] },
  );
  await signWithReasons(user, negative.id, 'negative');
});

describe('the first page', () => {
  it('has the result, each finding with its disease, and the next steps; the evidence follows', async () => {
    const [first, second] = await pdfPages(
      await bytesOf(api.reports.download({ id: germline.id, language: 'en' })),
    );
    for (const text of [first, await wordReport(user, germline.id, { language: 'en' })]) {
      expect(text).toMatch(/Date of birth\s01\.02\.1990[^]*Specimen\sBlood/);
      expect(text).toMatch(/Collected\s04\.03\.2026[^]*Received\s05\.03\.2026/);
      expect(text).toMatch(
        /the test found [^]*ALPHA c\.\S+ \(heterozygous, pathogenic\), in a gene linked to alpha syndrome \(autosomal dominant\)/,
      );
      expect(text).toContain('Send the family to room 7.');
    }
    // One allele does not cause the first, the second is less sure, and the third is refuted.
    expect(first).not.toMatch(/alpha (anaemia|tremor|rumour)/);
    expect(second).toMatch(/alpha anaemia.*alpha tremor/);
    expect(first).not.toContain('PS3');
    expect(second).toContain('PS3: Functional studies show harm. No activity in vitro.');
    expect(await wordReport(user, germline.id, { language: 'ru' })).toContain(
      'Каждый ребёнок пациента наследует',
    );
  });

  it("of a second patient has the class's criteria, the disease of two alleles or the reviewer's, and the parents' own risk", async () => {
    const { id } = await sampleWith(user, project, 'second', { '1:22:T': 'hom' });
    await include(user, id, STOP);
    const text = await wordReport(user, id, { language: 'en' });
    expect(text).toMatch(/\nalpha anaemia\nautosomal recessive\n[^]*1 in 4[^]*their own risk/);
    expect(text).toContain('PS3: Functional studies show harm. Accepted when');
    expect(text).not.toContain('in vitro');
    for (const [disease, named] of [
      ['MONDO:0000104', 'alpha tremor'],
      ['A new syndrome', 'A new syndrome'],
    ]) {
      await api.reports.remark({ id, variant_id: STOP, disease });
      expect((await api.reports.check({ id })).findings).toMatchObject([{ disease: named }]);
    }
  });

  it('of a negative answers for each familial variant, and says what imported calls cannot show', async () => {
    const [first] = await pdfPages(await bytesOf(api.reports.download({ id: negative.id, language: 'en' })));
    expect(first).toMatch(
      /No answer for the familial variant .* Negative result.*familial variant is absent: ALPHA c\..* no gene is shown to be free of variants.* not assessable/,
    );
    expect(first).toMatch(/Date of birth not given.*repeat expansions were not assessed/);
  });
});

describe('report.json', () => {
  it('fits the schema, which is the one in the docs', async () => {
    const schema = await jsonOf(api.exchange.schema());
    expect(JSON.parse(readFileSync(`${ROOT}/docs/formats/report.schema.json`, 'utf8'))).toEqual(schema);
    for (const { id } of [germline, somatic, negative])
      expect(schemaFaults(schema, await jsonOf(api.reports.content({ id })))).toEqual([]);
    expect(
      schemaFaults(schema, { ...(await jsonOf(api.reports.content({ id: germline.id }))), status: 'open' }),
    ).not.toEqual([]);
  });
});

const valuesOf = (observation) =>
  Object.fromEntries(
    observation.component.map(({ code, ...value }) => {
      const [held] = Object.values(value);
      return [code.coding[0].code, held.text ?? held.coding?.[0].code ?? held.value ?? held];
    }),
  );
const resourcesOf = async ({ id }, profile) =>
  (await jsonOf(api.exchange.fhir({ id, language: 'en' }))).entry.flatMap(({ resource }) =>
    resource.meta?.profile[0].endsWith(`/${profile}`) ? resource : [],
  );

describe('a FHIR bundle', () => {
  it('tells each finding with its place and meaning, and a refuted one as indeterminate', async () => {
    const variants = await resourcesOf(germline, 'variant');
    const of = (gene) => variants.find((each) => valuesOf(each)['48018-6'] === gene);
    expect(valuesOf(of('ALPHA'))).toMatchObject({
      '81254-5': { low: { value: 22 } },
      '69551-0': 'T',
      '53034-5': 'Heterozygous',
      '48002-0': 'Germline',
    });
    expect(valuesOf(of('LONG'))).toMatchObject({
      '81254-5': { low: { value: 1501 }, high: { value: 3500 } },
      '82155-3': 1,
      '48019-4': 'copy_number_loss',
    });
    expect(of('BACK').valueCodeableConcept.text).toBe('Indeterminate');
    expect((await resourcesOf(germline, 'diagnostic-implication')).map(valuesOf)).toContainEqual(
      expect.objectContaining({ '53037-8': 'Pathogenic', '81259-4': 'alpha syndrome' }),
    );
    expect((await resourcesOf(somatic, 'therapeutic-implication')).map(valuesOf)).toMatchObject([
      { '51963-7': 'Onib', 'therapeutic-implication': 'Resistant' },
    ]);
  });

  it("carries a negative's limits", async () => {
    const [report] = await resourcesOf(negative, 'genomic-report');
    expect(report).toMatchObject({
      status: 'final',
      conclusionCode: [{ text: 'Negative' }],
      conclusion: expect.stringContaining('without reads'),
    });
    expect(
      (await resourcesOf(negative, 'variant')).map((each) => each.valueCodeableConcept.text).sort(),
    ).toEqual(['Absent', 'No call']);
  });
});

/** The clinic's genome is no assembly that ClinVar knows, so the reports are given one. */
async function submitted(request, ...samples) {
  const sightings = [];
  for (const { id } of samples) {
    const report = signedContentSchema.parse(await jsonOf(api.reports.content({ id })));
    report.result.assembly = 'GRCh38';
    sightings.push(...reportedIn(report).map((reported) => ({ reported, report })));
  }
  return submissionOf(sightings, exchange.clinvar.input.parse(request)).submission;
}

describe('a ClinVar file', () => {
  it('has the chosen classes, and no patient', async () => {
    const submission = await submitted({}, germline, germline, somatic);
    expect(submission.germlineSubmission).toHaveLength(2);
    expect(submission.germlineSubmission.find(({ localID }) => localID === STOP)).toMatchObject({
      germlineClassification: {
        germlineClassificationDescription: 'Pathogenic',
        comment: 'Criteria applied: PS3.',
      },
      conditionSet: { condition: [{ db: 'MONDO', id: 'MONDO:0000101' }] },
      observedIn: [{ affectedStatus: 'yes', numberOfIndividuals: 1 }],
    });
    expect(JSON.stringify(submission)).not.toMatch(/Patient|1990|mother|Seizure|vitro/);
    expect(await submitted({ classes: [CLASSES.vus] }, germline)).toBeNull();
  });

  it('names what it leaves out', async () => {
    const { submission, left_out } = await api.exchange.clinvar({ project_id: project.id });
    expect(submission).toBeNull();
    expect(left_out).toMatchObject(
      Array(2).fill({ report: `${germline.id}-1`, reason: expect.stringContaining('GRCh38') }),
    );
  });
});

async function importPacket(path, fields = {}) {
  const request = { file: await attach(user, path, 'table'), project_id: project.id, ...fields };
  const [{ name }] = (await api.sampleImport.preview(request)).rows;
  await api.sampleImport.commit(request);
  return (await api.samples.list({ project_id: project.id, search: name })).results.find(
    (each) => each.name === name,
  );
}

describe('a phenopacket', () => {
  it('comes back in as the referral that it went out with', async () => {
    const path = scratchFile('out.json', await bytesOf(api.exchange.phenopacket({ id: germline.id })));
    const { full_name: _name, admission_date: _date, affected: _affected, ...carried } = PATIENT;
    expect(await importPacket(path, { sample_name: 'again' })).toMatchObject({
      ...carried,
      year_of_birth: 1990,
      extra_info: expect.stringContaining('ALPHA'),
    });
  });

  it.each([
    ['{"id": "a", "subject": {', 'not JSON'],
    ['{"id": "a", "phenotypicFeatures": [{"type": {}}]}', 'phenotypicFeatures.0.type.id'],
    ['{"id": "a", "name": "a package"}', 'metaData'],
  ])('that is %s is refused', (text, fault) =>
    expect(importPacket(scratchFile('bad.json', text))).rejects.toThrow(fault),
  );
});

describe.runIf(hasSharedData)('against the official schemas and examples', () => {
  it('every export passes, for germline, copy number and somatic findings and for none', async () => {
    for (const { id } of [germline, somatic, negative]) {
      expect(fhirFaults(await jsonOf(api.exchange.fhir({ id })))).toEqual([]);
      expect(phenopacketFaults(await jsonOf(api.exchange.phenopacket({ id })))).toEqual([]);
    }
    expect(clinvarFaults(await submitted({}, germline))).toEqual([]);
    const ofTumour = await submitted({ kind: 'somatic' }, somatic);
    expect(ofTumour.clinicalImpactSubmission).toMatchObject([
      { clinicalImpactClassification: { drugForTherapeuticAssertion: 'Onib' } },
    ]);
    expect(clinvarFaults(ofTumour)).toEqual([]);
  });

  it('a damaged export does not', async () => {
    const damaged = async (download, from, to) =>
      JSON.parse(String(await bytesOf(download)).replaceAll(from, to));
    const { id } = germline;
    expect(fhirFaults(await damaged(api.exchange.fhir({ id }), '48018-6', '48018-7'))).not.toEqual([]);
    expect(fhirFaults(await damaged(api.exchange.fhir({ id }), '"final"', '"done"'))).not.toEqual([]);
    expect(
      phenopacketFaults(await damaged(api.exchange.phenopacket({ id }), 'CAUSATIVE', 'CAUSE')),
    ).not.toEqual([]);
    expect(clinvarFaults({ germlineSubmission: [{}] })).not.toEqual([]);
  });

  it('the published cases import, with every term', async () => {
    const folder = sharedData('cases/phenopackets');
    for (const name of readdirSync(folder)) {
      const { id, phenotypicFeatures, subject } = JSON.parse(readFileSync(`${folder}/${name}`, 'utf8'));
      const terms = (excluded) =>
        phenotypicFeatures.filter((each) => Boolean(each.excluded) === excluded).map(({ type }) => type.id);
      const idsIn = (names) => new Set(names.join().match(/HP:\d+/g));
      const sample = await importPacket(`${folder}/${name}`);
      expect(sample).toMatchObject({
        name: id,
        gender: subject.sex.toLowerCase(),
        diagnosis: expect.stringContaining('OMIM:'),
      });
      expect([idsIn(sample.phenotypes), idsIn(sample.absent_phenotypes)]).toEqual([
        new Set(terms(false)),
        new Set(terms(true)),
      ]);
    }
  });
});
