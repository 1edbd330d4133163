import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratchFile } from '../../support/files.js';
import { hurriedClock } from '../../support/clock.js';
import { droppedConnection, tappedTransport } from '../../support/network.js';
import { fastqFile, payingUser } from '../../support/runs.js';
import { analyse, attach, importedSample, registerDemo, testServer, upload } from '../../support/server.js';

let server, user, api, project;
beforeAll(async () => {
  server = await testServer();
  user = await payingUser(server, await registerDemo(server));
  api = user.api;
  project = (await api.projects.list()).results[0];
});

const create = (name, fields = {}) => api.samples.create({ project_id: project.id, name, ...fields });
const check = async (samples, fields = {}) =>
  (await api.samples.check({ project_id: project.id, samples, ...fields })).results;

/** Two names that differ by case alone, as an earlier version let a project have. */
async function twins(name) {
  const pair = [await create(name), await create(randomUUID())];
  await server.services.db
    .updateTable('samples')
    .set({ name: name.toLowerCase(), folded: name.toLowerCase() })
    .where('id', '=', pair[1].id)
    .execute();
  return pair;
}

describe("a sample's name", () => {
  it('is taken in any case, on creating, renaming and restoring', async () => {
    const { id } = await create('Проба1');
    const taken = { fields: { name: ['The project already has a sample named "Проба1".'] } };
    await expect(create('проба1')).rejects.toMatchObject(taken);
    const other = await create('Other');
    await expect(api.samples.update({ id: other.id, name: 'ПРОБА1' })).rejects.toMatchObject(taken);
    expect(await api.samples.update({ id, name: 'ПРОБА1' })).toMatchObject({ name: 'ПРОБА1' });
    await api.trash.deleteSample({ id });
    await create('проба1');
    expect(await api.trash.restore({ kind: 'samples', ids: [id] })).toMatchObject({ failed: 1 });
  });

  it('may stand in two cases in an older project, where only the exact one is matched', async () => {
    const [upper, lower] = await twins('TW1');
    await api.samples.update({ id: lower.id, name: 'tw1', doctor: 'Lee' });
    expect(await check([{ name: 'TW1' }, { name: 'tw1' }])).toMatchObject([
      { outcome: 'join', sample: { id: upper.id } },
      { outcome: 'join', sample: { id: lower.id } },
    ]);
    expect(await check([{ name: 'Tw1' }])).toMatchObject([
      { outcome: 'refused', sample: null, detail: expect.stringContaining('TW1, tw1') },
    ]);
    const file = await attach(user, scratchFile('p.csv', 'sample,doctor\nTW1,A\ntw1,B\n'), 'table');
    expect(await api.sampleImport.commit({ file, project_id: project.id })).toEqual({
      created: 0,
      updated: 2,
    });
  });

  it('is matched in any case by a pedigree', async () => {
    const [child, father] = [await create('Child'), await create('Father')];
    const ped = scratchFile('f.ped', 'F child father 0 2 2\nF father 0 0 1 1\n');
    await api.families.importPed({ id: project.id, file: await attach(user, ped, 'table') });
    expect(await api.samples.get({ id: child.id })).toMatchObject({ father_id: father.id });
  });

  it('can change without making the analysis chargeable again', async () => {
    const sample = await analyse(user, await importedSample(user, project, 'Before'));
    const price = async () => (await api.billing.quote({ sample_ids: [sample.id] })).total;
    await api.samples.update({ id: sample.id, name: 'After' });
    expect(await price()).toBe(0);
    expect(await api.analyses.start({ id: sample.id, idempotency_key: randomUUID() })).toMatchObject({
      is_new: false,
    });
    await api.samples.update({ id: sample.id, is_control: true });
    expect(await price()).toBe(100);
  });
});

it('answers a repeated creation with the same sample, and a corrected one with a refusal', async () => {
  const transport = tappedTransport(async (request, send) => {
    const response = await send(request);
    return transport.requests.length === 1 ? droppedConnection() : response;
  });
  const client = server.client({ transport, clock: hurriedClock(), token: user.token });
  const request = { project_id: project.id, name: 'Lost', idempotency_key: randomUUID() };
  const { id } = await client.api.samples.create(request, { retry: true });
  expect(transport.requests).toHaveLength(2);
  expect((await api.samples.list({ name: 'Lost' })).results).toMatchObject([{ id }]);
  await expect(api.samples.create({ ...request, doctor: 'Lee' })).rejects.toThrow('already has');
});

it('says beforehand what would become of each sample', async () => {
  const [own, other] = [
    await upload(user, fastqFile('F_R1.fq.gz')),
    await upload(user, fastqFile('G_R1.fq.gz')),
  ];
  await create('Waiting', { full_name: 'Petrova Olga' });
  await create('Full', { file_ids: [own] });
  const given = ['waiting', 'full', 'New', 'pair', 'PAIR'].map((name) => ({ name, file_ids: [other] }));
  expect(await check(given)).toMatchObject([
    { outcome: 'join', sample: { name: 'Waiting', full_name: 'Petrova Olga' }, analysis_refusal: null },
    { outcome: 'refused', detail: expect.stringContaining('"Full"') },
    { outcome: 'create', files_also_in: [] },
    { outcome: 'refused', detail: expect.stringContaining('differ only by case') },
    { outcome: 'refused' },
  ]);
  expect(await check(['Full', 'New'].map((name) => ({ name, file_ids: [own] })))).toMatchObject([
    { outcome: 'done', files_also_in: [] },
    { outcome: 'create', files_also_in: ['Full'] },
  ]);

  const refusedField = async (fields, imported = undefined) =>
    (await check([{ name: 'New', imported }], fields))[0].analysis_refusal?.field;
  expect(await refusedField({ type_hs: 'ampl' })).toBe('type_hs');
  expect(await refusedField({ type_vc: 'somat' })).toBe('type_vc');
  const bare = await api.projects.create({ name: 'No panel', reference: { reference: 'synthetic' } });
  expect(await refusedField({ project_id: bare.id })).toBe('project_id');
  expect(await refusedField({ project_id: bare.id }, 'vcf')).toBeUndefined();
});

it("refuses at its field a VCF's column that is missing or wrong", async () => {
  const header = '##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tanna\tboris\n';
  const file_id = await upload(user, scratchFile('two.vcf', header), 'import');
  const refusal = { fields: { 'imported.column': [expect.stringContaining('anna, boris')] } };
  await expect(create('Two', { imported: { file_id } })).rejects.toMatchObject(refusal);
  const { id } = await create('Two', { imported: { file_id, column: 'boris' } });
  await expect(api.samples.update({ id, imported: { file_id, column: 'vera' } })).rejects.toMatchObject(
    refusal,
  );
});
