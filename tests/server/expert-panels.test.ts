import { beforeAll, describe, expect, it } from 'vitest';
import { clinvarVcf, keyOf, passing, registerClinic, sampleWith } from '../support/clinic.js';
import { testServer } from '../support/server.js';

const HEADER =
  '#Variation;HGVS Expressions;Disease;Assertion;Applied Evidence Codes (Met);Applied Evidence Codes (Not Met);Summary of interpretation;Expert Panel;Approval Date;Retracted';
const SUMMARY =
  'The change p. Ala2Val abolishes activity (PS3). In summary, it meets PS3, PM3_Very Strong and PM2.';
const REPOSITORY = [
  HEADER,
  `x;NC_000001.11:g.21T>C, NM_1.2:c.5C>T;alphosis;Pathogenic;PS3, PM3_Very Strong, PM2, PP5;BS1, PP3;"${SUMMARY}";Alpha VCEP;2019/3/23;0`,
  'x;NM_1.2:c.14A>G;alphosis;Pathogenic;PS3;;;Alpha VCEP;2019-03-23;TRUE',
  'x;NM_1.1:c.7del;alphosis;Pathogenic;PVS1;;;Alpha VCEP;2019-03-23;false',
].join('\n');
const VALIDITY =
  'GENE SYMBOL,DISEASE LABEL,DISEASE ID (MONDO),MOI,CLASSIFICATION\nALPHA,alphosis,MONDO:1,AR,Definitive\nALPHA,betosis,MONDO:2,AD,Refuted';
const [JUDGED, RETRACTED] = ['1:20:T', '1:29:G'].map(keyOf);

let server, user, api, sample, id;
beforeAll(async () => {
  server = await testServer();
  await registerClinic(server, {
    expert_panels: REPOSITORY,
    gene_validity: VALIDITY,
    clinvar: clinvarVcf({ '1:33:A': 'Benign' }),
  });
  user = await server.user();
  ({ api } = user);
  sample = await sampleWith(user, await api.projects.create({ name: 'P' }), 'S', {
    '1:20:T': 'hom',
    '1:29:G': 'het',
  });
  ({ id } = sample);
});

describe("an expert panel's class", () => {
  it('is found by its HGVS name, unless retracted, and stands before a signature with no word from ClinVar', async () => {
    expect(await passing(user, sample, 'is pathogenic')).toBe('1:20:T');
    expect(await passing(user, sample, 'inheritance = AD')).toBe('');
    const { points } = await api.reports.check({ id });
    expect(points.filter(({ kind }) => kind === 'variant')).toMatchObject([
      { is_open: true, text: expect.stringContaining('expert panel') },
    ]);
    expect((await api.classification.get({ id, variant_id: RETRACTED })).panel_verdicts).toEqual([]);
  });

  it("is accepted in one step, beside a reviewer's own verdict and never over a class that was not seen", async () => {
    const variant = { id, variant_id: JUDGED };
    const { panel_verdicts, diseases } = await api.classification.decide({
      ...variant,
      criteria: [{ code: 'PM2', state: 'not_met', comment: 'Common here' }],
    });
    expect(diseases.map(({ name, strength }) => `${name} ${strength}`)).toEqual([
      'alphosis definitive',
      'betosis refuted',
    ]);
    expect(panel_verdicts).toMatchObject([{ approved: '2019-03-23', not_met: ['BS1', 'PP3'] }]);
    const accept = (pathogen_class) =>
      api.classification.acceptPanel({ ...variant, verdict: panel_verdicts[0].id, was: { pathogen_class } });
    const decidedOf = ({ acmg }) =>
      acmg.criteria.flatMap(({ code, decided, points }) => (decided ? `${code}:${points}` : []));

    await api.classification.classify({ ...variant, pathogen_class: 'CLASS3_VUS' });
    await expect(accept('NOCLASS')).rejects.toMatchObject({ status: 409 });
    expect(decidedOf(await api.classification.get(variant))).toEqual(['PM2:0']);

    const accepted = await accept('CLASS3_VUS');
    expect(decidedOf(accepted)).toEqual(['PS3:4', 'PM2:0', 'PM3:8', 'PP3:0', 'BS1:0']);
    expect(accepted.history[0]).toMatchObject({
      pathogen_class: 'CLASS5_PATHOGENIC',
      reason: expect.stringContaining('Alpha VCEP, 2019-03-23'),
    });

    await api.variants.decide({ ...variant, in_report: true });
    const printed = JSON.stringify(await api.reports.check({ id }));
    expect(printed).toContain('The change p. Ala2Val abolishes activity (PS3).');
    expect(printed).toContain('Rules: Alpha VCEP, 2019-03-23.');
  });
});

describe("a laboratory's rule set", () => {
  it('is named by the worksheet, and by a class after the set is gone', async () => {
    const variant = { id, variant_id: RETRACTED };
    const admin = (await server.user('admin')).api;
    const text = JSON.stringify({
      panel: 'Our laboratory',
      version: '3',
      genes: ['alpha', 'TP53'],
      hotspots: [{ strength: 'strong', residues: '5' }],
    });
    const added = await admin.ruleSets.create({ name: 'ours.json', text });
    await expect(admin.ruleSets.create({ name: 'ours.json', text })).rejects.toThrow('Our laboratory 3');
    await expect(admin.ruleSets.create({ name: 'bad.json', text: '[]' })).rejects.toThrow('bad.json');
    expect((await api.ruleSets.list()).results.flatMap(({ replaced_for }) => replaced_for)).toEqual(['TP53']);

    const { acmg } = await api.classification.decide({
      ...variant,
      criteria: [{ code: 'PM1', state: 'met', strength: 'strong' }],
    });
    expect(acmg.rule_set).toBe('Our laboratory 3');
    expect(acmg.criteria.find(({ code }) => code === 'PM1').suggested).toMatchObject({
      state: 'met',
      strength: 'strong',
    });

    await admin.ruleSets.remove({ id: added.id });
    const later = await api.classification.classify({ ...variant, pathogen_class: 'CLASS3_VUS' });
    expect(later.acmg.rule_set).toContain('ACMG/AMP 2015');
    expect(later.history[0].reason).toBe('ACMG: PM1_Strong\n(Our laboratory 3)');
    const trail = JSON.stringify(await admin.audit.list({}));
    expect(trail).toContain('deleted the rule set “Our laboratory 3”');
    expect(trail).toContain('added a rule set from “ours.json”');
  });
});
