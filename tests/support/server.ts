import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import pg from 'pg';
import { afterAll } from 'vitest';
import { rememberedSha256 } from '../../src/core/node/checksum.js';
import { createClient, fileBytes } from '../../src/core/node/index.js';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { generateDemo } from '../../src/pipeline/demo/generate.js';
import { startServer } from '../../src/server/start.js';
import { scratch } from './files.js';

export const ADMIN = { email: 'admin@example.org', password: 'admin password' };
export const PASSWORD = 'a long password';

/** With VARYA_TEST_POSTGRES_URL, each server gets a new database there in place of the embedded one. */
export async function databaseSettings() {
  const url = process.env.VARYA_TEST_POSTGRES_URL;
  if (!url) return {};
  const name = `varya_${randomUUID().replaceAll('-', '')}`;
  const client = new pg.Client(url);
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return { VARYA_DATABASE_URL: Object.assign(new URL(url), { pathname: name }).href };
}

const running = new Set<{ close(): Promise<void> }>();
afterAll(() => Promise.all([...running].map((server) => server.close())));

/** The real server, in this process and on loopback. It is closed when the test file ends. */
export async function testServer({ env = {}, home = scratch(), clock = undefined } = {}) {
  const settings = {
    VARYA_ADMIN_EMAIL: ADMIN.email,
    VARYA_ADMIN_PASSWORD: ADMIN.password,
    ...('VARYA_DATABASE_URL' in env ? {} : await databaseSettings()),
    ...env,
  };
  const server = await startServer({ home, env: settings, clock });
  running.add(server);
  const client = (options = {}) => createClient({ server: server.url, language: 'en', ...options });
  const owner = client({ token: server.services.presence.ownerToken });
  return {
    ...server,
    home,
    /** Start another server with these to get the same database. */
    env: settings,
    /** A client that is not logged in. */
    client,
    /** The home's owner, who acts as the first administrator. */
    owner,
    /** A new account with this role, logged in. */
    async user(role = 'user', fields = {}) {
      const email = `${role}-${randomUUID().slice(0, 8)}@example.org`;
      await owner.api.users.create({ email, password: PASSWORD, role, ...fields });
      const user = client();
      await user.login(email, PASSWORD);
      return user;
    },
  };
}

let demoData;
/** The synthetic genome, genes, panel and reads, generated once for each test file. */
export const demo = () => (demoData ??= generateDemo(join(scratch(), 'demo')));

export async function attach(client, path, kind = 'bed') {
  return (await client.api.files.attach({ name: basename(path), kind }, { file: await fileBytes(path) })).id;
}

export async function link(server, path) {
  return (await server.owner.api.files.link({ path, sha256: await rememberedSha256(path, server.home) })).id;
}

/** A project of the home's owner on the demo's genome, with an open panel. */
export async function demoProject(server, { name = `Project ${randomUUID()}`, panel = {} } = {}) {
  const { fasta, genes, clinvar, bed } = await demo();
  const { api } = server.owner;
  const slug = randomUUID();
  const { id } = await api.panels.create({
    name: 'Synthetic',
    slug,
    BEDFile: await attach(server.owner, bed),
    ...panel,
  });
  return api.projects.create({ name, panel: id, reference: { reference: fasta, genes, clinvar } });
}

/** One of the demo's samples with its reads linked, not yet analysed. */
export async function demoSample(server, project, index = 0, fields = {}) {
  const { name, fastq } = (await demo()).samples[index];
  const file_ids = await Promise.all(fastq.map((path) => link(server, path)));
  return server.owner.api.samples.create({ project_id: project.id, name, file_ids, ...fields });
}

export async function startAnalysis(client, sample, options = {}) {
  return (await client.api.analyses.start({ id: sample.id, idempotency_key: randomUUID(), ...options })).task;
}

/** Runs the real pipeline, which takes a few seconds, and returns the sample as it then is. */
export async function analyse(client, sample, options = {}) {
  await waitForTask(client, await startAnalysis(client, sample, options));
  return client.api.samples.get({ id: sample.id });
}
