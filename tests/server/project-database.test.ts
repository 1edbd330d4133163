import { beforeAll, describe, expect, it } from 'vitest';
import { migration } from '../../src/server/platform/database/migrations/0010-project-databases.js';
import { varya } from '../support/cli.js';
import { keyOf, registerClinic, sampleWith, variantsOf } from '../support/clinic.js';
import { testServer } from '../support/server.js';

const [BENIGN, VUS, PATHOGENIC] = ['CLASS1_BENIGN', 'CLASS3_VUS', 'CLASS5_PATHOGENIC'];
const NAMES = ['1:20:T', '1:22:G', '1:30:A', '2:20:T', '2:22:G', '2:30:A'];
const CALLS = Object.fromEntries(NAMES.map((name) => [name, 'het']));

let server, anna, boris, stranger, shared;

async function newCase(owner, name, colleague) {
  const project = await owner.api.projects.create({ name });
  if (colleague) await owner.api.projects.share({ id: project.id, emails: [colleague.email] });
  const sample = await sampleWith(owner, project, 'patient', CALLS);
  const variant = (name) => ({ id: sample.id, variant_id: keyOf(name) });
  const categories = async () => (await owner.api.projects.get({ id: project.id })).categories;
  return {
    id: project.id,
    sample,
    categories,
    own: async () => (await categories()).find(({ is_own }) => is_own),
    row: async (name) => (await variantsOf(owner, sample))[name],
    worksheet: (name) => owner.api.classification.get(variant(name)),
    classify: (who, name, fields) => who.api.classification.classify({ ...variant(name), ...fields }),
    async attach(who, name, records = {}) {
      const { id } = await who.api.mutationDatabases.create({ name });
      for (const [each, fields] of Object.entries(records))
        await who.api.mutations.add({ id, variant: keyOf(each), ...fields });
      await who.api.projects.update({ id: project.id, categories: [id], was: { categories: [] } });
      return id;
    },
  };
}

beforeAll(async () => {
  server = await testServer();
  await registerClinic(server);
  [anna, boris, stranger] = [await server.user(), await server.user(), await server.user()];
  shared = await newCase(anna, 'Exomes', boris);
});

describe("a project's own database", () => {
  it('is one, though two people give the first classes at once', async () => {
    await Promise.all([
      shared.classify(boris, '1:22:G', { pathogen_class: VUS }),
      shared.classify(anna, '1:20:T', { pathogen_class: PATHOGENIC }),
    ]);
    expect(await shared.categories()).toMatchObject([{ name: 'Exomes', is_own: true, public: 0 }]);
    expect((await boris.api.mutations.list(await shared.own())).count).toBe(2);
  });

  it("takes a colleague's milder class, with a reason, and keeps the history", async () => {
    await expect(shared.classify(boris, '1:20:T', { pathogen_class: BENIGN })).rejects.toThrow('Say why');
    await shared.classify(boris, '1:20:T', { pathogen_class: BENIGN, reason: 'Common' });
    expect(await shared.row('1:20:T')).toMatchObject({ xMD: BENIGN, xMD_conflict: null });
    const { id } = await shared.own();
    expect((await boris.api.mutations.history({ id, cpra: keyOf('1:20:T') })).results).toMatchObject([
      { user: boris.email, reason: 'Common', before: { pathogen_class: PATHOGENIC } },
      { user: anna.email },
    ]);
    const mutation = await boris.api.mutations.find({ id, variant: keyOf('1:20:T') });
    await expect(boris.api.mutations.remove({ id, mutation_id: mutation.id })).rejects.toThrow('Say why');
  });

  it('refuses a class given over one that its author has not seen, and no other field', async () => {
    const was = { pathogen_class: PATHOGENIC, conclusion: '' };
    await expect(
      shared.classify(anna, '1:20:T', { pathogen_class: VUS, reason: 'Unsure', was }),
    ).rejects.toMatchObject({
      details: { conflicts: [{ field: 'pathogen_class', theirs: BENIGN, yours: VUS }] },
    });
    const { classified } = await shared.classify(anna, '1:20:T', { conclusion: 'Seen twice', was });
    expect(classified).toMatchObject({ pathogen_class: BENIGN, conclusion: 'Seen twice' });
  });

  it('cannot be detached, deleted, published or carried off, and follows its name', async () => {
    const { id } = await shared.own();
    await boris.api.projects.update({ id: shared.id, categories: [], name: 'Panels' });
    expect(await shared.own()).toMatchObject({ id, name: 'Panels' });
    await boris.api.projects.update({ id: shared.id, name: 'Exomes' });
    for (const { api } of [anna, server.owner]) {
      await expect(api.mutationDatabases.remove({ id, detach: true })).rejects.toThrow('own database');
      await expect(api.mutationDatabases.update({ id, public: 1 })).rejects.toThrow('own database');
    }
    await expect(boris.api.projects.create({ name: 'Mine', categories: [id] })).rejects.toThrow(
      'another project',
    );
    await expect(stranger.api.mutations.history({ id })).rejects.toThrow('not found');
  });

  it('is not shared with a project of the same name, nor with a colleague who was removed', async () => {
    const other = await newCase(boris, 'Exomes', anna);
    await other.classify(anna, '1:30:A', { pathogen_class: PATHOGENIC });
    expect(await other.row('1:20:T')).toMatchObject({ xMD: null });
    expect(await shared.row('1:30:A')).toMatchObject({ xMD: null });
    await boris.api.projects.share({ id: other.id, emails: [] });
    await expect(anna.api.mutations.list(await other.own())).rejects.toThrow('not found');
  });
});

describe('attached databases', () => {
  let first;
  beforeAll(async () => {
    first = await shared.attach(anna, 'First', {
      '2:20:T': { pathogen_class: PATHOGENIC, germ_conclusion: 'Causes it' },
      '2:22:G': { pathogen_class: VUS, germ_conclusion: 'Unclear', germ_description: 'Rare' },
    });
    await shared.attach(boris, 'Second', {
      '2:20:T': { pathogen_class: BENIGN, germ_conclusion: 'Harmless' },
    });
  });

  it('disagree until somebody decides, with a reason', async () => {
    const { disputed, cautions } = await shared.classify(anna, '2:20:T', { description: 'Under review' });
    expect(disputed).toEqual(['pathogen_class']);
    expect(cautions[0]).toMatch(/disagree: Benign \(Second\); Pathogenic \(First\)/);
    expect(await shared.row('2:20:T')).toMatchObject({ xMD_conflict: `${PATHOGENIC}&${BENIGN}` });
    const command = ['variants', 'classify', String(shared.sample.id), keyOf('2:20:T')];
    expect((await varya(command, { home: server.home })).stderr).toContain('databases disagree');
    await expect(shared.classify(anna, '2:20:T', { pathogen_class: PATHOGENIC })).rejects.toThrow('Say why');

    const was = { pathogen_class: null };
    const settled = await shared.classify(boris, '2:20:T', { pathogen_class: BENIGN, reason: 'Common', was });
    expect(settled).toMatchObject({
      disputed: [],
      classified: { conclusion: 'Harmless', description: 'Under review' },
    });
    expect(settled.cautions[0]).toContain('says otherwise: Pathogenic (First)');
    expect(await shared.row('2:20:T')).toMatchObject({ xMD: BENIGN, xMD_conflict: null });
    await expect(
      shared.classify(anna, '2:20:T', { pathogen_class: PATHOGENIC, reason: 'Segregates', was }),
    ).rejects.toThrow('Someone else');
  });

  it('never swallow an edit', async () => {
    await expect(shared.classify(boris, '2:22:G', { pathogen_class: 'NOCLASS' })).rejects.toThrow(
      'attached database',
    );
    expect((await shared.classify(boris, '2:22:G', { description: '' })).classified).toMatchObject({
      pathogen_class: VUS,
      conclusion: 'Unclear',
      description: '',
    });
    const edit = { pathogen_class: VUS, reason: 'New study', database: first };
    await expect(shared.classify(boris, '2:20:T', edit)).rejects.toThrow('that you may edit');
    expect((await shared.classify(anna, '2:20:T', edit)).classified).toMatchObject({ pathogen_class: VUS });
    expect(await anna.api.mutations.find({ id: first, variant: keyOf('2:20:T') })).toMatchObject({
      pathogen_class: VUS,
    });
  });
});

it("an upgrade shares the agreed classes of reviewers' private databases, and shows the others in dispute", async () => {
  const old = await newCase(anna, 'Old', boris);
  const annas = await old.attach(anna, 'Old');
  const secret = { pathogen_class: VUS, source: 'Secret' };
  const boriss = await old.attach(boris, 'Old', { '2:20:T': secret, '1:22:G': secret });
  await old.classify(anna, '1:20:T', { database: annas, pathogen_class: PATHOGENIC });
  await old.classify(boris, '1:20:T', { database: boriss, pathogen_class: BENIGN });
  await old.classify(boris, '1:22:G', { database: boriss, conclusion: 'Unclear', reason: 'Read up' });
  const before = await old.worksheet('1:22:G');

  await migration.moveData(server.services.db);
  expect(await old.worksheet('1:22:G')).toEqual(before);
  expect((await anna.api.mutations.list(await old.own())).results).toMatchObject([
    { cpra: keyOf('1:22:G'), pathogen_class: VUS, germ_conclusion: 'Unclear', source: '' },
  ]);
  expect((await anna.api.mutations.history(await old.own())).results).toMatchObject([
    { user: boris.email, reason: 'Read up' },
  ]);
  expect(await old.row('1:20:T')).toMatchObject({ xMD: PATHOGENIC, xMD_conflict: `${PATHOGENIC}&${BENIGN}` });
  expect(await old.row('2:20:T')).toMatchObject({ xMD: VUS });
  await expect(anna.api.mutations.list({ id: boriss })).rejects.toThrow('not found');
});
