// A home as it was before phenotypes had owners, registration was closed and a purge was thorough.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { checkBackup } from '../../src/server/integrations/backup/restore.js';
import { requireUser } from '../../src/server/laboratory/accounts/queries.js';
import { openSession } from '../../src/server/laboratory/accounts/tokens.js';
import { readConfig } from '../../src/server/platform/config.js';
import { applyMigrations } from '../../src/server/platform/database/migrate.js';
import { MIGRATIONS } from '../../src/server/platform/database/migrations/index.js';
import { connectDatabase, engineOf } from '../../src/server/platform/database/open.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { findInHome } from '../support/home-bytes.js';
import { databaseSettings } from '../support/real-servers.js';
import { testServer } from '../support/server.js';

const created = '2026-01-01T00:00:00.000Z';
const named = (name) => ({ name, folded: name.toLowerCase(), created });
const user = (email, role, organization_id = null) => {
  return {
    uuid: email,
    email,
    role,
    first_name: '',
    last_name: '',
    folded: email,
    organization_id,
    is_active: 1,
    created,
  };
};
const project = (owner_id) => ({ ...named('P'), owner_id, reference: '{}', assembly: 'GRCh38' });
const sample = (project_id, name) => {
  return {
    ...named(name),
    project_id,
    type_vc: 'germ',
    type_hs: 'zond',
    gender: 'unknown',
    is_control: 0,
    status: 'open',
  };
};
const event = (user_id, operation, input) => {
  return { created, action: 'changed', operation, user_id, is_local: 0, details: JSON.stringify(input) };
};
const [ADMIN, ANNA, COLLEAGUE, LONER, SUPPORT] = [1, 2, 3, 4, 5];

const ROWS = {
  organizations: [named('Clinic')],
  users: [
    user('admin@example.org', 'admin'),
    user('anna@example.org', 'user', 1),
    user('colleague@example.org', 'user', 1),
    user('loner@example.org', 'user'),
    user('support@example.org', 'support', 1),
  ],
  projects: [project(ANNA), project(LONER)],
  samples: [
    sample(1, 'A'),
    sample(2, 'L'),
    { ...sample(2, 'Purgedova'), patient: '{"diagnosis":"Oldosis"}', deleted: created, purged: created },
  ],
  phenotypes: [
    { ...named('Both'), terms: '["HP:0001250"]' },
    named('Of Anna'),
    named('Added "by" Loner'),
    { ...named('Of nobody'), terms: '["HP:0001638"]' },
    named('Purgedsign'),
  ],
  sample_phenotypes: [
    { sample_id: 1, phenotype_id: 1 },
    { sample_id: 2, phenotype_id: 1 },
    { sample_id: 1, phenotype_id: 2 },
    { sample_id: 3, phenotype_id: 5 },
  ],
  audit_events: [
    event(LONER, 'phenotypes.create', { name: 'Added "by" Loner', terms: [] }),
    event(SUPPORT, 'users.create', { email: 'loner@example.org' }),
    event(LONER, 'uploads.start', { object_key: 'Purgedova_R1.fq.gz', size: 1 }),
    { ...event(LONER, 'samples.get', { id: 3 }), project_id: 2, sample_id: 3 },
  ],
};

let server, home;
beforeAll(async () => {
  home = scratch();
  const env = await databaseSettings();
  const config = readConfig(home, env);
  const db = await connectDatabase(config);
  const earlier = Object.keys(MIGRATIONS).filter((name) => name < '0009');
  await db.transaction().execute((trx) => applyMigrations(trx, engineOf(config), earlier));
  for (const [table, rows] of Object.entries(ROWS))
    for (const row of rows) await db.insertInto(table).values(row).execute();
  await db.destroy();
  server = await testServer({ home, env, logFile: join(home, 'server.log') });
  const purged = server.services.db.selectFrom('samples').select('id').where('purged', 'is not', null);
  await vi.waitUntil(() => purged.executeTakeFirst(), 20_000);
});

async function as(id) {
  const { accessToken } = await openSession(server.services, await requireUser(server.services, id));
  return server.client({ token: accessToken }).api;
}

describe('an upgraded home', () => {
  it('gives each phenotype to those who had it, and to nobody else', async () => {
    const listOf = async (id) => (await (await as(id)).phenotypes.list({ ordering: 'name' })).results;
    const namesOf = async (id) => (await listOf(id)).map(({ name }) => name);
    expect(await namesOf(COLLEAGUE)).toEqual(['Both', 'Of Anna']);
    expect(await namesOf(LONER)).toEqual(['Added "by" Loner', 'Both']);
    expect(await namesOf(SUPPORT)).toEqual([]);
    expect(await namesOf(ADMIN)).toEqual(['Added "by" Loner', 'Both', 'Both', 'Of Anna', 'Of nobody']);

    const [, both] = await listOf(LONER);
    expect(both).toMatchObject({ terms: [{ id: 'HP:0001250' }], samples_count: 1 });
    await (await as(LONER)).phenotypes.update({ id: both.id, name: 'Own' });
    const { results } = await server.owner.api.samples.list({ ordering: 'id' });
    expect(results.map(({ phenotypes }) => phenotypes)).toEqual([['Both', 'Of Anna'], ['Own']]);
  });

  it('finishes the earlier purges, also in the backup that it has just made', async () => {
    expect(await findInHome(server.services, ['Purgedova', 'Oldosis', 'Purgedsign'])).toEqual([]);
    const [name] = readdirSync(join(home, 'backups'));
    expect((await checkBackup(join(home, 'backups', name))).manifest.migrations.at(-1)).toMatch(/^0008/);
    const { results } = await server.owner.api.audit.list({ ordering: 'id' });
    expect(results.slice(0, 3).map(({ details }) => details)).toEqual([
      { name: 'Added "by" Loner', terms: [] },
      { email: 'loner@example.org' },
      { object_key: '…', size: 1 },
    ]);
    await expect(server.services.db.deleteFrom('audit_events').execute()).rejects.toThrow('append-only');
  });

  it('knows which accounts support has made', async () => {
    const { users } = await as(SUPPORT);
    await expect(users.update({ id: LONER, discount: 50 })).rejects.toThrow('of their own making');
    await users.update({ id: ANNA, discount: 50 });
  });

  it('keeps its registration open, and says so until an administrator has chosen', async () => {
    const { setups } = server.owner.api;
    expect(await setups.settings()).toMatchObject({ registration_open: true, registration_unreviewed: true });
    expect(readFileSync(join(home, 'server.log'), 'utf8')).toContain('Registration is open');
    expect((await varya(['doctor'], { home })).stdout).toContain('! Registration is open');
    await varya(['api', 'PATCH', 'setups/settings/', 'registration_open=true'], { home });
    expect(await setups.settings()).toMatchObject({
      registration_open: true,
      registration_unreviewed: false,
    });
  });
});
