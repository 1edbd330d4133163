// A home that is costly to fill is filled once in a run, by the first test file that asks. Each file works on a copy.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { inject } from 'vitest';
import { scratch } from './files.js';
import { databaseSettings, bucketSettings } from './real-servers.js';
import { testServer } from './server.js';

type Server = Awaited<ReturnType<typeof testServer>>;

/** Starts a server on `home` and fills it. `facts` is what the tests need to know of its data, as JSON. */
type Seed = (home: string) => Promise<{ server: Server; facts: object }>;

async function fill(home: string, seed: Seed, outcomePath: string) {
  let outcome;
  try {
    const { server, facts } = await seed(home);
    await server.close();
    outcome = { databaseUrl: server.env.VARYA_DATABASE_URL, storageUrl: server.env.VARYA_STORAGE_URL, facts };
  } catch (error) {
    outcome = { failure: error.stack };
  }
  writeFileSync(`${outcomePath}.new`, JSON.stringify(outcome));
  renameSync(`${outcomePath}.new`, outcomePath);
}

/** A server on a copy of the home that `seed` fills, with that home's facts. */
export async function seededServer(name: string, seed: Seed, home = scratch()) {
  const original = join(inject('runFolder'), name);
  const outcomePath = `${original}.json`;
  const isFirst = mkdirSync(original, { recursive: true }) !== undefined;
  if (isFirst) await fill(original, seed, outcomePath);
  while (!existsSync(outcomePath)) await delay(200);

  const { failure, databaseUrl, storageUrl, facts } = JSON.parse(readFileSync(outcomePath, 'utf8'));
  if (failure) throw new Error(`The home "${name}" could not be filled: ${failure}`);
  // A closed SQLite leaves its emptied log for a while, and then deletes it.
  const filter = (path: string) => !/\.db-(wal|shm)$/.test(path);
  await cp(original, home, { recursive: true, preserveTimestamps: true, filter });
  // A bucket's objects are not copied, so on S3 only one test file of a run may change a home's stored files.
  const bucket = storageUrl && { ...bucketSettings(), VARYA_STORAGE_URL: storageUrl };
  const env = { ...(await databaseSettings(databaseUrl)), ...bucket };
  return { ...(await testServer({ home, env })), ...facts };
}
