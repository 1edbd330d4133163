import { beforeAll, describe, expect, it } from 'vitest';
import { toText } from '../../src/core/index.js';
import { tabbed } from '../support/annotation.js';
import { keyOf, registerClinic, sampleWith, variantsOf } from '../support/clinic.js';
import { DISEASE_OBO } from '../support/knowledge.js';
import { wordReport } from '../support/reports.js';
import { testServer } from '../support/server.js';

const CIVIC = tabbed(
  'gene variant disease doid drugs evidence_type evidence_direction evidence_level clinical_significance evidence_id pubmed_id',
  'ALPHA A2 Lung~Non-small~Cell~Carcinoma 3908 Onib Predictive Supports A Resistance 71 9001',
  'BETA LOSS-OF-FUNCTION Melanoma 1909 Twoparib Predictive Supports B Sensitivity/Response 72 9002',
  'BETA K3E Cancer 162 Onib Predictive Supports A Resistance 73 9003',
);
const HOTSPOTS = tabbed('gene hgvs_p tumour_types', 'ALPHA p.A2V Lung|60|40');
const [DRIVER, STOP] = ['1:20:T', '2:27:A'].map(keyOf);

let user, sample, api, id;
const pointsOf = async () =>
  (await api.reports.check({ id })).points.filter(({ is_open }) => is_open).map((point) => point.id);

beforeAll(async () => {
  const server = await testServer();
  await registerClinic(server, { civic: CIVIC, disease_ontology: DISEASE_OBO, cancer_hotspots: HOTSPOTS });
  user = await server.user();
  const project = await user.api.projects.create({ name: 'Tumours' });
  const calls = { '1:20:T': 'het', '2:27:A': 'het', '2:20:T': 'het' };
  sample = await sampleWith(user, project, 'tumour', calls, { type_vc: 'somat', tumour_type: 'lung ca' });
  ({ api } = user);
  ({ id } = sample);
});

describe("a tumour's evidence", () => {
  it('says everywhere that a type matches nothing, and inherits once one is chosen', async () => {
    const { warnings } = await api.variants.list({ sample_id: id });
    const { cautions } = await api.classification.get({ id, variant_id: DRIVER });
    for (const texts of [warnings, cautions]) expect(texts.join()).toContain('“lung ca” matches none');
    expect(await pointsOf()).toContain('tumour_type');

    const { results, is_named } = await api.classification.tumourTypes({ search: 'lung adeno' });
    expect([results[0].value, is_named]).toEqual(['lung adenocarcinoma (DOID:3910)', false]);
    await api.samples.update({ id, tumour_type: results[0].value });
    expect(await pointsOf()).not.toContain('tumour_type');
    expect(await variantsOf(user, sample)).toMatchObject({
      '1:20:T': { tier: 1, cancer_hotspot: 'A2', cbp9: 1, oncogenicity: 'uncertain', oncogenicity_score: 4 },
      '2:27:A': { tier: 2, oncogenicity: 'likely_oncogenic' },
      '2:20:T': { tier: 3, civic_variants: 'BETA LOSS-OF-FUNCTION?' },
    });
  });

  it("takes a reviewer's verdict on oncogenicity into the worksheet and the filter", async () => {
    const variant = { id, variant_id: DRIVER };
    await expect(
      api.classification.decide({ ...variant, criteria: [{ code: 'OS2', score: 1 }] }),
    ).rejects.toThrow('OS2');
    const { oncogenicity } = await api.classification.decide({
      ...variant,
      criteria: [{ code: 'OS2', state: 'met' }],
    });
    expect(oncogenicity).toMatchObject({ points: 8, suggested_class: 'likely_oncogenic' });
    expect(
      Object.keys(await variantsOf(user, sample, { filter: 'oncogenicity >= likely_oncogenic' })),
    ).toEqual(['1:20:T', '2:27:A']);
  });

  it('stands before signing until it is reviewed', async () => {
    expect(await pointsOf()).toEqual(expect.arrayContaining([`variant:${DRIVER}`, `variant:${STOP}`]));
    for (const variant_id of [DRIVER, STOP]) {
      await api.variants.decide({ id, variant_id, in_report: true });
      await api.classification.classify({
        id,
        variant_id,
        clinical_relevance: variant_id === DRIVER ? 1 : 2,
      });
    }
    const ofEvidence = async () => (await pointsOf()).filter((point) => /^(variant|evidence):/.test(point));
    expect(await ofEvidence()).toEqual([`evidence:${DRIVER}`, `evidence:${STOP}`]);
    expect(await wordReport(user, id, { language: 'en' })).toMatch(
      /Twoparib\s*Sensitivity\s*B\s*Melanoma \(another type\)/,
    );

    await api.classification.decide({ id, variant_id: DRIVER, criteria: [{ code: 'cbp1', score: 2 }] });
    await api.classification.decide({ id, variant_id: STOP, criteria: [{ code: 'cbp1', score: 0 }] });
    expect(await ofEvidence()).toEqual([]);
  });

  it('is signed with the report, which calls nothing wild type without reads', async () => {
    const answers = (await pointsOf()).map((point) => ({ point, reason: 'A test.' }));
    await api.reports.close({ id, status: 'positive', answers });
    const text = await wordReport(user, id, { language: 'en' });
    expect(text).toMatch(
      /ALPHA A2\s*Onib\s*Resistance\s*A\s*Lung Non-small Cell Carcinoma \(wider type\)\s*CIViC EID 71; PMID 9001/,
    );
    expect(text).toContain('not shown to be wild type: BETA (K3).');
    expect(text).not.toMatch(/Twoparib|places that are wild type/);
    expect(await wordReport(user, id, { language: 'ru' })).toMatch(/Onib\s*Резистентность/);
    const { treatment } = JSON.parse(await toText((await api.reports.content({ id })).body));
    expect(treatment).toMatchObject({
      therapies: [{ finding: DRIVER, therapy: 'Onib', response: 'resistance', level: 'A' }],
      places: [{ gene: 'BETA', name: 'K3', wildType: null }],
    });
  });
});
