import { createHash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { Uploader, waitForTask } from '../../src/core/index.js';
import { fileSource } from '../../src/core/node/index.js';
import { backUp } from '../../src/server/integrations/backup/backup.js';
import { restore } from '../../src/server/integrations/backup/restore.js';
import { verify } from '../../src/server/integrations/backup/verify.js';
import { readConfig } from '../../src/server/platform/config.js';
import { applyMigrations } from '../../src/server/platform/database/migrate.js';
import { MIGRATIONS } from '../../src/server/platform/database/migrations/index.js';
import { connectDatabase, engineOf } from '../../src/server/platform/database/open.js';
import { appliedMigrations } from '../../src/server/platform/database/snapshot.js';
import { varya } from '../support/cli.js';
import { scratch, scratchFile } from '../support/files.js';
import { bucketSettings, databaseSettings } from '../support/real-servers.js';
import { bytesOf } from '../support/reports.js';
import { analyse, importedSample, plantedVcf, registerDemo, testServer, upload } from '../support/server.js';
import { CLASSES, include, signWithReasons } from '../support/signing.js';

const EMBEDDED = { VARYA_DATABASE_URL: '', VARYA_STORAGE_URL: '' };
const NOTHING_WRONG = { missing: [], changed: [], orphaned: [] };
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const configOf = ({ home, env }) => readConfig(home, env);
/** PostgreSQL and S3 where they run, and otherwise another embedded home. */
const newPlace = async () => ({
  home: scratch(),
  env: { ...(await databaseSettings()), ...bucketSettings() },
});

describe('a laboratory', () => {
  const folder = join(scratch(), 'backup');
  let server, user, sample, project, unfinished, before, lastProjectId, lastTokenId;

  async function answers({ client, owner }) {
    const { api } = client({ token: user.token });
    const { id } = sample;
    const [{ files }] = (await api.reports.versions({ id })).results;
    const [{ url: _url, ...exported }] = (await api.exports.list()).results;
    return {
      me: await api.accounts.me(),
      lists: await Promise.all(
        [api.projects, api.samples, api.files, api.panels, api.references].map(({ list }) => list()),
      ),
      money: await api.billing.operations(),
      variants: await api.variants.list({ sample_id: id, calc_project_freq: true }),
      log: await api.analyses.log({ id }),
      qc: await api.analyses.qc({ id }),
      validations: await owner.api.validations.list(),
      exported: [exported, sha256(await bytesOf(api.exports.download({ id: exported.id })))],
      versions: await api.reports.versions({ id }),
      frozen: await Promise.all(
        files.map(async ({ language, format }) =>
          sha256(await bytesOf(api.reports.download({ id, language, format, version: 1 }))),
        ),
      ),
    };
  }

  beforeAll(async () => {
    server = await testServer({ env: EMBEDDED, importsInWorkers: true });
    const staff = server.owner.api;
    user = await server.user();
    const { api } = user;
    await staff.tariffs.create({ name: 'Any', max_size: 1, price: 99.5 });
    await staff.billing.topUp({ id: user.id, amount: 500, idempotency_key: randomUUID() });
    project = await api.projects.create({ name: 'Кардио\u2028"x"', panel: (await registerDemo(server)).id });
    lastProjectId = project.id;
    sample = await analyse(user, await importedSample(user, project, 'P1'));
    const { id } = sample;
    const father = await analyse(user, await importedSample(user, project, 'P2', 1));
    await api.samples.update({ id, father_id: father.id });
    const [variant] = (await api.variants.list({ sample_id: id })).results;
    await api.variants.decide({ id, variant_id: variant.id, in_report: true, comment: 'a\nb\\n\t😀' });
    await include(user, id, variant.id, CLASSES.pathogenic);
    await signWithReasons(user, id, 'positive');
    const truth = await upload(server.owner, await plantedVcf(), 'import');
    await waitForTask(
      server.owner,
      (await staff.validations.create({ sample: id, truth, testing_type: 'germ', image_id_germ: 'standard' }))
        .task,
    );
    await waitForTask(user, (await api.exports.create({ content: 'variants', sample_ids: [id] })).task);
    ({ id: lastTokenId } = await api.apiTokens.create({ name: 'revoked' }));
    await sql`delete from tokens where id = ${lastTokenId}`.execute(server.services.db);
    unfinished = await fileSource(scratchFile('late_R1.fq.gz', 'reads'));
    await api.uploads.start({
      object_key: unfinished.name,
      size: unfinished.size,
      fingerprint: await unfinished.fingerprint(),
    });
    before = await answers(server);
  });

  it('has every stored file accounted for', async () => {
    const findings = await verify(configOf(server));
    expect(findings).toMatchObject(NOTHING_WRONG);
    expect(readdirSync(join(server.home, 'storage'), { recursive: true }).join()).toContain('/derived/');
    expect(findings.compared).toBeGreaterThan(10);
  });

  it('is backed up while it runs, in a form that sha256sum checks', async () => {
    const { exitCode, stdout } = await varya(['backup', folder, '--json'], server);
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { missing: [], changed: [], orphaned: 0 }]);
    await execa('sha256sum', ['--check', '--quiet', 'SHA256SUMS'], { cwd: folder });
    await expect(backUp(configOf(server), folder)).rejects.toThrow('not empty');
    await expect(backUp(readConfig(scratch(), {}), scratch())).rejects.toThrow('has no database');
  });

  it('gives the same answers and frozen reports after a wipe and a restore, and again after moving back', async () => {
    await server.close();
    rmSync(server.home, { recursive: true });
    const larger = await newPlace();
    expect((await varya(['restore', folder], larger)).exitCode).toBe(0);
    const moved = await testServer({ ...larger, importsInWorkers: true });
    expect(await answers(moved)).toEqual(before);
    expect(await verify(configOf(moved))).toMatchObject(NOTHING_WRONG);

    const again = join(scratch(), 'again');
    await backUp(configOf(moved), again, { since: folder });
    const attachment = `storage/attachments/${readdirSync(join(folder, 'storage/attachments'))[0]}`;
    expect(statSync(join(again, attachment)).ino).toBe(statSync(join(folder, attachment)).ino);
    const home = { home: scratch(), env: EMBEDDED };
    await restore(configOf(home), again);
    server = await testServer(home);
    expect(await answers(server)).toEqual(before);

    for (const each of [moved, server]) {
      const client = each.client({ token: user.token });
      expect((await client.api.apiTokens.create({ name: 'next' })).id).toBeGreaterThan(lastTokenId);
      expect((await client.api.projects.create({ name: 'next' })).id).toBeGreaterThan(lastProjectId);
      expect((await new Uploader(client).upload(unfinished)).status).toBe('uploaded');
      await expect(sql`delete from ledger`.execute(each.services.db)).rejects.toThrow('append-only');
      await expect(sql`update samples set project_id = 999`.execute(each.services.db)).rejects.toThrow(
        /foreign key/i,
      );
    }
    await moved.close();
    await expect(restore(configOf(larger), folder)).rejects.toThrow('database is not empty');
  });

  it('is backed up consistently although files are deleted meanwhile', async () => {
    const { api } = server.client({ token: user.token });
    const ids = [];
    for (let index = 0; index < 8; index++)
      ids.push(await upload(server.client({ token: user.token }), scratchFile(`${index}_R1.fq.gz`, 'x')));
    let deleting;
    const copy = join(scratch(), 'copy');
    // After the snapshot, and before these files have their turn.
    const onProgress = () => (deleting ??= api.files.removeMany({ ids }));
    const summary = await backUp(configOf(server), copy, { onProgress });
    expect(summary.missing).toEqual([]);
    const place = await newPlace();
    await restore(configOf(place), copy);
    expect(await verify(configOf(place))).toMatchObject(NOTHING_WRONG);
    const restored = (await testServer(place)).client({ token: user.token });
    expect(await restored.api.files.list()).toEqual(await api.files.list());
  });

  it('is told of files that are missing, changed or orphaned', async () => {
    const run = await server.services.db.selectFrom('annotation_runs').selectAll().executeTakeFirstOrThrow();
    const [missing, changed] = ['variants.vcf.gz', 'variants.parquet'].map(
      (name) => `${run.storage_prefix}/${name}`,
    );
    const pathOf = (key) => join(server.home, 'storage', key);
    rmSync(pathOf(missing));
    writeFileSync(pathOf(changed), readFileSync(pathOf(changed)).reverse());
    writeFileSync(pathOf('files/stray'), 'x');
    expect(await varya(['verify'], server)).toMatchObject({
      exitCode: 1,
      stdout: `missing\t${missing}\nchanged\t${changed}\norphaned\tfiles/stray`,
    });
    expect(await backUp(configOf(server), scratch())).toMatchObject({
      missing: [missing],
      changed: [changed],
      orphaned: 1,
    });
  });

  it('restores nothing from a backup that is damaged or was cut short', async () => {
    const home = join(scratch(), 'new');
    appendFileSync(join(folder, 'database/ledger.jsonl.gz'), 'x');
    await expect(restore(readConfig(home, {}), folder)).rejects.toThrow(/damaged.*ledger/);
    rmSync(join(folder, 'SHA256SUMS'));
    await expect(restore(readConfig(home, {}), folder)).rejects.toThrow('cut short');
    expect(existsSync(home)).toBe(false);
  });
});

describe('a migration', () => {
  it('first takes a backup, from which the older database comes back', async () => {
    const older = Object.keys(MIGRATIONS).slice(0, 5);
    const place = await newPlace();
    const engine = engineOf(configOf(place));
    const db = await connectDatabase(configOf(place));
    await db.transaction().execute((trx) => applyMigrations(trx, engine, older));
    await sql`insert into organizations (name, folded, created) values ('Old', 'old', '2026')`.execute(db);
    await db.destroy();

    await (await testServer(place)).close();
    const upgraded = await testServer(place);
    expect((await upgraded.owner.api.organizations.list()).results).toMatchObject([{ name: 'Old' }]);
    const backups = readdirSync(join(place.home, 'backups'));
    expect(backups).toHaveLength(1);

    const back = configOf(await newPlace());
    await restore(back, join(place.home, 'backups', backups[0]));
    const restored = await connectDatabase(back);
    expect(await appliedMigrations(restored, engine)).toEqual(older);
    expect(await restored.selectFrom('organizations').select('name').execute()).toEqual([{ name: 'Old' }]);
    await restored.destroy();
  });

  it('leaves a home from a newer version byte for byte as it was', async () => {
    const server = await testServer({ env: EMBEDDED });
    await sql`insert into migrations (name) values ('9999-future')`.execute(server.services.db);
    await server.close();
    const state = () => [
      sha256(readFileSync(join(server.home, 'varya.db'))),
      readdirSync(server.home, { recursive: true })
        .filter((name) => !/-(wal|shm)$/.test(name))
        .sort(),
    ];
    const before = state();
    await expect(testServer(server)).rejects.toThrow('newer Varya');
    await expect(backUp(configOf(server), scratch())).rejects.toThrow('newer Varya');
    expect(state()).toEqual(before);
  });
});
