import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { waitForTask } from '../../src/core/index.js';
import { backUpBeforeMigration } from '../../src/server/platform/database/archive/before-migration.js';
import { restore } from '../../src/server/integrations/backup/restore.js';
import { verify } from '../../src/server/integrations/backup/verify.js';
import { readConfig } from '../../src/server/platform/config.js';
import { engineOf } from '../../src/server/platform/database/open.js';
import { keepHouse } from '../../src/server/housekeeping.js';
import { callsVcf, keyOf, registerClinic, sampleWith } from '../support/clinic.js';
import { scratch, scratchFile } from '../support/files.js';
import { findInHome } from '../support/home-bytes.js';
import { analyse, attach, testServer, upload } from '../support/server.js';
import { signWithReasons } from '../support/signing.js';

let server, user, api, project, neighbour;
beforeAll(async () => {
  const home = scratch();
  server = await testServer({ home, logFile: join(home, 'server.log') });
  await registerClinic(server);
  user = await server.user('expert', { first_name: 'Vera', last_name: 'Orlova' });
  ({ api } = user);
  project = await api.projects.create({ name: 'Ward' });
  const fields = { full_name: 'Bystander', diagnosis: 'Common cold', phenotypes: ['Cough'] };
  neighbour = await sampleWith(user, project, 'neighbour', { '1:20:T': 'het' }, fields);
});

const found = (words) => findInHome(server.services, words);
const backUp = ({ db, config }) => backUpBeforeMigration(db, engineOf(config), config.home, '9999-next');

async function purge(kind, id) {
  await api.trash[kind === 'samples' ? 'deleteSample' : 'deleteProject']({ id });
  expect(await api.trash.purge({ kind, ids: [id] })).toMatchObject({ failed: 0 });
}

describe('a purge', () => {
  it('leaves nothing of the patient in any file of the home, and all of the others', async () => {
    const words = [
      'Зябликова',
      'Zyablik',
      'Maidenname',
      'Rarosis',
      'Oddgait',
      'Pastsign',
      'Remarkable',
      'Closingword',
    ];
    const vcf = scratchFile('Zyablikova.vcf', readFileSync(callsVcf({ '1:20:T': 'het' })));
    const imported = { file_id: await upload(user, vcf, 'import') };
    const created = { project_id: project.id, name: 'Zyablikova-1', full_name: 'Maidenname Anna', imported };
    const { id } = await analyse(user, await api.samples.create(created));

    const table = 'name;full_name;diagnosis;phenotypes\nZyablikova-1;Зябликова Анна;Rarosis;Pastsign\n';
    const file = await attach(user, scratchFile('referrals.csv', table), 'table');
    await api.sampleImport.commit({ file, project_id: project.id });
    await attach(user, scratchFile('never-imported.csv', 'name;full_name\nX1;Зябликова Анна\n'), 'table');
    const unrelated = await attach(user, scratchFile('others.csv', 'name;full_name\nX2;Someone\n'), 'table');
    await api.phenotypes.create({ name: 'Oddgait' });
    await api.samples.update({ id, phenotypes: ['Oddgait', 'Cough'] });
    await api.variants.decide({ id, variant_id: keyOf('1:20:T'), in_report: true, comment: 'Remarkable' });
    await api.reports.edit({ id, conclusion: 'Closingword' });
    await server.owner.api.samples.list({ project_id: project.id, search: 'зябликова' });
    await api.samples.list({ project_id: project.id, search: 'zyablik' });
    await api.samples.update({ id: neighbour.id, extra_info: 'Зябликова, by mistake' });
    await api.samples.update({ id: neighbour.id, extra_info: null });
    for (const format of ['xlsx', 'csv']) {
      const made = await api.exports.create({ content: 'samples', format, project_ids: [project.id] });
      await waitForTask(user, made.task);
      if (format === 'csv') await api.exports.remove({ id: made.id });
    }
    await backUp(server.services);
    const before = (await found(words)).join('\n');
    for (const word of words) expect(before).toMatch(new RegExp(`^backups/.*: ${word}$`, 'm'));

    await purge('samples', id);
    expect(await found(words)).toEqual([]);
    expect(await api.samples.get({ id: neighbour.id })).toEqual(neighbour);
    expect((await api.phenotypes.list()).results.map(({ name }) => name)).toEqual(['Cough']);
    expect((await api.sampleImport.preview({ file: unrelated, project_id: project.id })).rows).toHaveLength(
      1,
    );
    const trail = async (sample_id) => (await server.owner.api.audit.list({ sample_id })).results;
    expect((await trail(id))[0]).toMatchObject({ operation: 'trash.purge', user: { id: user.id } });
    expect((await trail(neighbour.id)).at(-1).details).toMatchObject({ diagnosis: 'Common cold' });
    expect(await verify(server.services.config)).toMatchObject({ missing: [], orphaned: [] });

    const [name] = readdirSync(join(server.home, 'backups'));
    const restored = readConfig(scratch(), {});
    await restore(restored, join(server.home, 'backups', name));
    expect(readFileSync(join(restored.home, 'varya.db'), 'latin1')).toContain('Bystander');
  });

  it('keeps of a signed sample only its signed versions and the calls behind them', async () => {
    const fields = { full_name: 'Signedova', diagnosis: 'Signosis', phenotypes: ['Signedsign'] };
    const { id } = await sampleWith(user, project, 'signed', { '1:20:T': 'het' }, fields);
    await api.variants.decide({ id, variant_id: keyOf('1:20:T'), in_report: false, comment: 'Asidenote' });
    await signWithReasons(user, id, 'negative');
    const { db } = server.services;
    const signed = () => db.selectFrom('signed_reports').selectAll().where('sample_id', '=', id).execute();
    const versions = await signed();

    await purge('samples', id);
    expect(await signed()).toEqual(versions);
    const places = await found(['Signedova', 'Signosis', 'Signedsign', 'Asidenote']);
    const isSigned = (place) =>
      /^(table signed_reports|varya\.db|backups\/.*signed_reports)/.test(place) ||
      place.includes(versions[0].storage_prefix);
    expect(places.filter((place) => !isSigned(place))).toEqual([]);
    expect(await db.selectFrom('analyses').select('id').where('sample_id', '=', id).execute()).toHaveLength(
      1,
    );
    expect(await verify(server.services.config)).toMatchObject({ missing: [], orphaned: [] });
  });

  it('empties a table that it has never heard of, and takes the name of a project', async () => {
    const { db } = server.services;
    const family = await api.projects.create({ name: 'The Ptitsyns' });
    const { id } = await api.samples.create({ project_id: family.id, name: 'child', diagnosis: 'Familosis' });
    await sql`create table later_notes (sample_id integer, note text)`.execute(db);
    await sql`insert into later_notes values (${id}, 'Laternote'), (${neighbour.id}, 'Staying')`.execute(db);
    await purge('projects', family.id);
    expect(await found(['Ptitsyns', 'Familosis', 'Laternote'])).toEqual([]);
    expect((await sql`select note from later_notes`.execute(db)).rows).toEqual([{ note: 'Staying' }]);
  });

  it('is finished by the housekeeping if it is cut short', async () => {
    const { id } = await sampleWith(user, project, 'cut', { '1:20:T': 'het' }, { full_name: 'Halfway' });
    vi.spyOn(server.services.storage, 'remove').mockRejectedValueOnce(new Error('The disk is away'));
    await expect(purge('samples', id)).rejects.toMatchObject({ status: 500 });
    expect((await api.trash.restore({ kind: 'samples', ids: [id] })).failed).toBe(1);
    await keepHouse(server.services);
    expect(await found(['Halfway'])).toEqual([]);
    expect((await verify(server.services.config)).orphaned).toEqual([]);
  });
});
