import { beforeAll, describe, expect, it } from 'vitest';
import { keyOf, registerClinic, sampleWith } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { attach, testServer } from '../support/server.js';

let server, anna, admin, project, sample, BEDFile;
let made = 0;
const fresh = () => `n${++made}`;

beforeAll(async () => {
  server = await testServer();
  await registerClinic(server);
  [anna, admin] = [await server.user(), server.owner];
  project = await anna.api.projects.create({ name: 'Edits' });
  sample = await sampleWith(anna, project, 'child', { '1:20:T': 'het' });
  BEDFile = await attach(admin, scratchFile('panel.bed', 'chr1\t10\t40\n'));
});

const newPanel = (fields = {}) =>
  admin.api.panels.create({ name: 'Panel', slug: fresh(), BEDFile, ...fields });

/** Each makes an object, and gives the call that edits it, a text field, and an edit of another field. */
const KINDS = {
  async project() {
    const { id } = await anna.api.projects.create({ name: fresh() });
    return [({ api }, edits) => api.projects.update({ id, ...edits }), 'name', { ai: false }];
  },
  async preset() {
    const { id } = await anna.api.presets.create({
      name: fresh(),
      type_vc: 'germ',
      filter: '',
      public: true,
    });
    return [({ api }, edits) => api.presets.update({ id, ...edits }), 'name', { filter: 'hz = het' }];
  },
  async 'gene list'() {
    const { id } = await anna.api.geneLists.create({ name: fresh(), genes: ['ALPHA'] });
    return [({ api }, edits) => api.geneLists.update({ id, ...edits }), 'comment', { public: true }];
  },
  async database() {
    const { id } = await anna.api.mutationDatabases.create({ name: fresh() });
    return [({ api }, edits) => api.mutationDatabases.update({ id, ...edits }), 'name', { public: 1 }];
  },
  async mutation() {
    const { id } = await anna.api.mutationDatabases.create({ name: fresh() });
    const { id: mutation_id } = await anna.api.mutations.add({ id, variant: keyOf('1:20:T') });
    return [
      ({ api }, edits) => api.mutations.update({ id, mutation_id, ...edits }),
      'source',
      { phenotypes: ['a'] },
    ];
  },
  async panel() {
    const { id } = await newPanel();
    return [(_, edits) => admin.api.panels.edit({ id, ...edits }), 'report_name', { min_depth: 30 }];
  },
};

describe.each(Object.keys(KINDS))('two edits of a %s', (kind) => {
  it('both stay if they are of different fields, and conflict if they are of one', async () => {
    const [edit, field, other] = await KINDS[kind]();
    const [first, theirs, yours] = [fresh(), fresh(), fresh()];
    await Promise.all([edit(anna, { [field]: first }), edit(admin, other)]);
    expect(await edit(admin, { [field]: theirs, was: { [field]: first } })).toMatchObject(other);
    await expect(edit(anna, { [field]: yours, was: { [field]: first } })).rejects.toMatchObject({
      status: 409,
      details: { conflicts: [{ field, theirs, yours }] },
    });
    expect(await edit(anna, {})).toMatchObject({ [field]: theirs, ...other });
    expect(await edit(anna, { [field]: yours, was: { [field]: theirs } })).toMatchObject({ [field]: yours });
  });
});

describe('a stale list', () => {
  it('lets no removed colleague back in, and drops none who was added', async () => {
    const { id } = project;
    const [gone, late, mine] = ['gone@example.org', 'late@example.org', 'mine@example.org'];
    await anna.api.projects.share({ id, emails: [gone] });
    await admin.api.projects.share({ id, emails: [late], was: { emails: [gone] } });
    const shared = await anna.api.projects.share({
      id,
      emails: [gone, mine],
      was: { emails: ['Gone@example.org'] },
    });
    expect(shared.shared_with).toEqual([late, mine]);
  });

  it("brings back no detached database, nor a panel's removed user", async () => {
    const [one, two] = await Promise.all(
      [1, 2].map(async () => (await anna.api.mutationDatabases.create({ name: fresh() })).id),
    );
    const { id } = await anna.api.projects.create({ name: fresh(), categories: [one] });
    await admin.api.projects.update({ id, categories: [] });
    const edited = await anna.api.projects.update({ id, categories: [one, two], was: { categories: [one] } });
    expect(edited.categories).toMatchObject([{ id: two }]);

    const panel = await newPanel({ limited_access: true, users: [anna.id] });
    await admin.api.panels.edit({ id: panel.id, users: [] });
    const { users } = await admin.api.panels.edit({
      id: panel.id,
      users: [anna.id, 1],
      was: { users: [anna.id] },
    });
    expect(users).toEqual([1]);
  });

  it('of genes conflicts, in whatever order it was seen', async () => {
    const { id } = await anna.api.geneLists.create({ name: fresh(), genes: ['BETA', 'ALPHA'] });
    const was = { genes: ['BETA', 'ALPHA'] };
    await admin.api.geneLists.update({ id, genes: ['BETA'], was });
    await expect(anna.api.geneLists.update({ id, text: 'ALPHA', was })).rejects.toMatchObject({
      details: { conflicts: [{ field: 'genes', theirs: ['BETA'], yours: ['ALPHA'] }] },
    });
  });
});

it('support cannot share a project as its owner, nor switch the second signature off', async () => {
  const support = await server.user('support');
  const { id, slug } = await newPanel({ second_reviewer: true, mean_dp: 100 });
  await expect(support.api.panels.edit({ id, second_reviewer: false })).rejects.toThrow(
    'Only an administrator',
  );
  await expect(support.api.panels.update({ id, name: 'P', slug, BEDFile })).rejects.toThrow(
    'Only an administrator',
  );
  const edited = await support.api.panels.edit({ id, mean_dp: null });
  expect([edited.second_reviewer, edited.mean_dp]).toEqual([true, undefined]);
  expect(await admin.api.panels.edit({ id, second_reviewer: false })).toMatchObject({
    second_reviewer: false,
  });

  await support.loginAs(anna.id);
  await expect(
    support.api.projects.share({ id: project.id, emails: ['x@example.org'] }),
  ).rejects.toMatchObject({
    code: 'server:account.inPersonOnly',
  });
});

it("a verdict on a criterion does not replace a colleague's unseen", async () => {
  const variant = { id: sample.id, variant_id: keyOf('1:20:T') };
  const decide = ({ api }, code, verdict, seen) =>
    api.classification.decide({ ...variant, criteria: [{ code, ...verdict }], was: { [code]: seen } });
  await decide(admin, 'PS3', { state: 'met', comment: 'Assay' }, null);
  await expect(decide(anna, 'PS3', { state: 'not_met' }, null)).rejects.toMatchObject({
    details: { conflicts: [{ field: 'PS3', theirs: { state: 'met', comment: 'Assay' } }] },
  });
  const lineOf = ({ acmg }) => acmg.criteria.find(({ code }) => code === 'PS3').decided;
  const seen = lineOf(await decide(anna, 'PP4', { state: 'met' }, null));
  expect(lineOf(await decide(anna, 'PS3', {}, seen))).toBeNull();
});

describe('a PED file', () => {
  const ped = async (text) => ({
    id: project.id,
    file: await attach(anna, scratchFile('f.ped', text), 'table'),
  });

  it('keeps a parent whom it does not name, and a change made since its preview', async () => {
    const father = await anna.api.samples.create({ project_id: project.id, name: 'father' });
    await anna.api.samples.update({ id: sample.id, father_id: father.id });
    const request = await ped('F child 0 0 0 2\n');
    const { was } = await anna.api.families.importPed({ ...request, dry_run: true });
    await admin.api.samples.update({ id: sample.id, affected: false });
    await expect(anna.api.families.importPed({ ...request, was })).rejects.toThrow(
      'Someone else has changed “child”',
    );
    await anna.api.families.importPed(request);
    expect(await anna.api.samples.get(sample)).toMatchObject({ father_id: father.id, affected: true });
  });

  it('does not change a closed sample', async () => {
    await anna.api.reports.close({ id: sample.id, status: 'error' });
    await expect(anna.api.families.importPed(await ped('F child 0 0 2 2\n'))).rejects.toMatchObject({
      status: 409,
    });
    expect(await anna.api.families.importPed(await ped('F child 0 0 0 2\n'))).toMatchObject({ updated: 1 });
  });
});
