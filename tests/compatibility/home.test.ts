import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { answerTo } from '../../scripts/compatibility/home.js';
import { readRecorded, recordedVersions, RELEASES } from '../../scripts/compatibility/releases.js';
import { systemClock } from '../../src/core/sdk/clock.js';
import { startServer } from '../../src/server/start.js';
import { createClient } from '../../src/core/node/index.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { analyse } from '../support/server.js';

/** The records of a reference name its files by absolute path, and the home is not where it was made. */
function moveReferences(home, from) {
  const names = readdirSync(join(home, 'references'), { recursive: true });
  for (const name of names.filter((each) => /parts\/.*\.json$/.test(each))) {
    const path = join(home, 'references', name);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(from, home));
  }
}

describe.each(recordedVersions())('a home made by Varya %s', (version) => {
  const { path, created, login, answers } = readRecorded(version, 'home.json');
  let home, server;
  beforeAll(async () => {
    home = scratch();
    await execa('tar', ['-xzf', join(RELEASES, version, 'home.tar.gz'), '--no-same-owner', '-C', home]);
    moveReferences(home, path);
    // As on the day it was made, so that nothing in it has expired.
    const ageMs = Date.now() - Date.parse(created);
    server = await startServer({ home, env: {}, clock: { ...systemClock, now: () => Date.now() - ageMs } });
    return () => server.close();
  });

  it.each(Object.keys(answers))('gives its token the same %s', async (call) => {
    expect({ answer: await answerTo(server.url, login.token, call) }).toMatchObject({
      answer: answers[call],
    });
  });

  it('has no file missing or changed', async () => {
    expect(await varya(['verify'], { home })).toMatchObject({ exitCode: 0 });
  });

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
