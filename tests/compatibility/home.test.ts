import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { answerTo } from '../../scripts/compatibility/home.js';
import { readRecorded, recordedVersions, RELEASES } from '../../scripts/compatibility/releases.js';
import { systemClock } from '../../src/core/sdk/clock.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { backUp } from '../../src/server/integrations/backup/backup.js';
import { restore } from '../../src/server/integrations/backup/restore.js';
import { readConfig } from '../../src/server/platform/config.js';
import { startServer } from '../../src/server/start.js';
import { createClient } from '../../src/core/node/index.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { databaseSettings, hasPostgres } from '../support/real-servers.js';
import { analyse } from '../support/server.js';

/** The records of a reference name its files by absolute path, and the home is not where it was made. */
function moveReferences(home, from) {
  const names = readdirSync(join(home, 'references'), { recursive: true });
  for (const name of names.filter((each) => /parts\/.*\.json$/.test(each))) {
    const path = join(home, 'references', name);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, home));
  }
}

/** A backup migrates nothing, so this gives PostgreSQL that release's own tables and rows. */
async function onPostgres(embeddedHome) {
  const home = scratch();
  const backup = join(scratch(), 'backup');
  writeFileSync(
    join(home, 'varya.env'),
    `VARYA_DATABASE_URL=${(await databaseSettings()).VARYA_DATABASE_URL}\n`,
  );
  await backUp(readConfig(embeddedHome, {}), backup);
  await restore(readConfig(home, {}), backup);
  return home;
}

/** The built-in presets, and the words for a charge or a suggestion, are the program's and not the home's. */
function storedPartOf(call, answer) {
  if (call === 'billing/operations/') {
    const comment = expect.stringMatching(/^Analysis of sample “/);
    return { ...answer, results: answer.results.map((row) => (row.task_id ? { ...row, comment } : row)) };
  }
  if (call.includes('/worksheet/'))
    return JSON.parse(
      JSON.stringify(answer, (key, value) =>
        key === 'suggested' && value ? { ...value, evidence: undefined } : value,
      ),
    );
  if (!call.includes('filter-presets')) return answer;
  const results = answer.results.map((preset) =>
    expect.objectContaining(preset.slug ? { slug: preset.slug } : preset),
  );
  return { results: expect.arrayContaining(results) };
}

describe.each(recordedVersions())('a home made by Varya %s', (version) => {
  const { path, created, login, answers } = readRecorded(version, 'home.json');
  let home, server;
  beforeAll(async () => {
    home = scratch();
    await execa('tar', ['-xzf', join(RELEASES, version, 'home.tar.gz'), '--no-same-owner', '-C', home]);
    moveReferences(home, path);
    if (hasPostgres) home = await onPostgres(home);
    // As on the day it was made, so that nothing in it has expired.
    const ageMs = Date.now() - Date.parse(created);
    server = await startServer({ home, env: {}, clock: { ...systemClock, now: () => Date.now() - ageMs } });
    return () => server.close();
  });

  it.each(Object.keys(answers))('gives its token the same %s', async (call) => {
    expect({ answer: await answerTo(server.url, login.token, call) }).toMatchObject({
      answer: storedPartOf(call, answers[call]),
    });
  });

  it('knows the kind of each finding, though its Parquet may have no such column', async () => {
    const { api } = createClient({ server: server.url, language: 'en', token: login.token });
    const [{ id, variants_count }] = (await api.samples.list()).results;
    const count = async (filter) => (await api.variants.list({ sample_id: id, filter })).count;
    expect([await count('kind = small'), await count('kind = structural')]).toEqual([variants_count, 0]);
  });

  it('has no file missing or changed', async () => {
    expect(await varya(['verify'], { home })).toMatchObject({ exitCode: 0 });
  });

  it.runIf(version === '0.1.0')('says that its signed version has only files', async () => {
    const { api } = createClient({ server: server.url, language: 'en', token: login.token });
    const [{ id }] = (await api.samples.list()).results;
    expect((await api.reports.versions({ id })).results).toMatchObject([{ content_sha256: null }]);
    await expect(api.reports.content({ id })).rejects.toThrow('has only its files');
  });

  it.runIf(version === '0.1.0')(
    'finds the result that known faults may have touched, and mends it for free',
    async () => {
      const client = createClient({ server: server.url, language: 'en', token: login.token });
      const { api } = client;
      const touched = async () => (await api.samples.list({ known_faults: true })).results;
      const [sample] = await touched();
      const { id } = sample;
      expect(sample.result.known_faults.map((fault) => fault.id)).toEqual(['calling', 'meaning']);
      expect((await api.reports.check({ id })).points).toContainEqual(
        expect.objectContaining({ id: 'old_analysis', is_open: true }),
      );
      expect((await varya(['doctor'], { home })).stdout).toContain('may have got wrong: 1');

      await waitForTask(client, (await api.annotation.reannotateSample({ id })).task);
      expect((await touched())[0].waiting_result.known_faults).toMatchObject([{ id: 'calling' }]);
      const owner = createClient({ server: server.url, token: server.services.presence.ownerToken });
      const tariff = await owner.api.tariffs.create({ name: 'Dear', max_size: 999, price: 9e6 });
      const price = async () =>
        (await api.billing.quote({ sample_ids: [id], force: true })).items[0].base_price;
      const { balance } = await api.accounts.me();
      expect(await price()).toBe(0);
      const mended = await analyse(client, sample);
      expect([mended.result.uuid, mended.waiting_result.known_faults]).toEqual([sample.result.uuid, []]);
      expect([await touched(), (await api.accounts.me()).balance]).toEqual([[], balance]);
      expect(await price()).toBeGreaterThan(0);
      await owner.api.tariffs.remove(tariff);
    },
  );

  it('takes its password, and analyses its reads again to the same variants', async () => {
    const client = createClient({ server: server.url, language: 'en' });
    await client.login(login.email, login.password);
    const [sample] = (await client.api.samples.list()).results;
    await client.api.reports.reopen({ id: sample.id, reason: 'A new version' });
    const again = await analyse(client, sample, { force: true });
    expect(again.result).not.toEqual(sample.result);
    const keysOf = ({ results }) => results.map(({ id }) => id);
    const before = keysOf(answers[`samples/variants-ch/?sample_id=${sample.id}`]);
    expect(before.length).toBeGreaterThan(5);
    expect(keysOf(await client.api.variants.list({ sample_id: sample.id }))).toEqual(before);
  });
});
