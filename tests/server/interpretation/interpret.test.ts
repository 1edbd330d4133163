import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { analyse, importedSample, registerDemo, testServer } from '../../support/server.js';

let server, api, panel, project, id, first;

const settle = (settings) =>
  api.panels.update({
    id: panel.id,
    name: panel.name,
    slug: panel.slug,
    BEDFile: panel.BEDFile.id,
    ai: true,
    ...settings,
  });
const rows = async (filter) => (await api.variants.list({ sample_id: id, filter })).results;
const reported = async () => (await rows('in_report = true')).map((row) => row.id);

async function interpretWith(settings) {
  await settle(settings);
  return api.interpretation.run({ id });
}

beforeAll(async () => {
  server = await testServer();
  ({ api } = server.owner);
  panel = await registerDemo(server, { ai: true });
  project = await api.projects.create({ name: 'Automatic', panel: panel.id });
  ({ id } = await analyse(server.owner, await importedSample(server.owner, project, 'patient')));
  first = await reported();
});

describe('automatic interpretation', () => {
  it('has filled the report by the time that the analysis is done', async () => {
    expect(first.length).toBeGreaterThan(0);
    expect(first).toEqual((await rows('clinvar in (pathogenic, likely_pathogenic)')).map((row) => row.id));
    expect(await api.interpretation.get({ id })).toMatchObject({ status: 'done', included: first });
    expect((await api.samples.get({ id })).status).toBe('open');
  });

  it('follows new settings without a new analysis, and flags shallow calls', async () => {
    await settle({ report_low_rd: 41 });
    expect((await api.analyses.start({ id, idempotency_key: randomUUID() })).is_new).toBe(false);
    expect(await reported()).toEqual([]);
    expect((await rows('ai_review = low_rd')).map((row) => row.id)).toEqual(first);
  });

  it("reports the laboratory's own class, by a filter that sees the zygosity of report_high_ab", async () => {
    const [het] = await rows('hz = het');
    const database = await api.mutationDatabases.create({ name: 'Own' });
    await api.mutations.add({ id: database.id, variant: het.id, pathogen_class: 'CLASS5_PATHOGENIC' });
    const settings = { report_source: 'databases', report_filter: 'hz = hom' };
    expect(await interpretWith(settings)).toMatchObject({
      status: 'manual',
      reasons: ['The project has no mutation database.'],
    });
    await api.projects.update({ id: project.id, categories: [database.id] });
    expect(await interpretWith({ ...settings, report_high_ab: 0.5 })).toMatchObject({
      status: 'done',
      included: [],
    });
    await interpretWith({ ...settings, report_high_ab: 0.45 });
    expect(await rows('in_report = true')).toMatchObject([{ id: het.id, hz: 'hom', flags: 'high_ab' }]);
    await api.projects.update({ id: project.id, categories: [] });
  });

  it('leaves a sample for a person when a threshold is not shown to be met', async () => {
    const outcome = await interpretWith({ germ_ai_mean_dp: 30 });
    expect(outcome).toMatchObject({ status: 'manual', included: [] });
    expect(outcome.reasons[0]).toMatch(/^Mean depth: not measured/);
    expect(await reported()).toEqual([]);
  });

  it("keeps a person's comment, and never overrides their decision", async () => {
    const [variant_id] = first;
    await api.variants.decide({ id, variant_id, comment: 'Seen' });
    await interpretWith({});
    expect((await rows('in_report = true'))[0]).toMatchObject({ id: variant_id, comment: 'Seen' });
    await api.variants.decide({ id, variant_id, in_report: false });
    expect((await interpretWith({})).included).not.toContain(variant_id);
    expect(await reported()).not.toContain(variant_id);
    await api.variants.decide({ id, variant_id, in_report: true });
    await interpretWith({ report_include_pathogen_classes: [] });
    expect(await reported()).toEqual([variant_id]);
  });

  it('refuses a faulty filter when the panel is saved', async () => {
    await expect(settle({ report_filter: 'impakt = HIGH' })).rejects.toThrow('impakt');
    await expect(settle({ report_filter: 'project_freq < 0.1' })).rejects.toThrow('cannot read project_freq');
    await expect(settle({ report_filter: 'gene in @nolist' })).rejects.toMatchObject({
      fields: { report_filter: [expect.stringContaining('no public gene list "nolist"')] },
    });
  });

  it.each([
    [['foo'], 'foo'],
    [['mutect2'], 'mutect2'],
  ])('refuses the callers %j, which no germline analysis could run', async (callers, named) => {
    await expect(settle({ callers })).rejects.toMatchObject({
      fields: { callers: [expect.stringContaining(named)] },
    });
  });

  it('needs both switches, and an open sample', async () => {
    await expect(interpretWith({ ai: false })).rejects.toThrow('not interpreted automatically');
    await api.projects.update({ id: project.id, ai: false });
    await expect(interpretWith({})).rejects.toThrow('not interpreted automatically');
    await api.projects.update({ id: project.id, ai: true });
    const before = await api.interpretation.get({ id });
    await server.services.db.updateTable('samples').set({ status: 'positive' }).execute();
    await expect(interpretWith({})).rejects.toThrow('closed');
    await api.analyses.start({ id, idempotency_key: randomUUID() }).catch(() => undefined);
    expect(await api.interpretation.get({ id })).toEqual(before);
  });
});
