// The throwaway servers of scripts/with-*.sh. Each Varya gets a database and a prefix of its own.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import pg from 'pg';

type Settings = Record<string, string>;

const {
  VARYA_TEST_POSTGRES_URL: postgresUrl,
  VARYA_TEST_S3_URL: s3Url,
  VARYA_TEST_SLURM: slurmNode,
} = process.env;

export const hasPostgres = postgresUrl !== undefined;
export const hasS3 = s3Url !== undefined;
export const SLURM_NODE = slurmNode;

/** A new database, empty or a copy, where there is a PostgreSQL; otherwise nothing, which means the embedded one. */
export async function databaseSettings(originalUrl?: string): Promise<Settings> {
  if (!postgresUrl) return {};
  const name = `varya_${randomUUID().replaceAll('-', '')}`;
  const template = originalUrl ? new URL(originalUrl).pathname.slice(1) : 'template1';
  const client = new pg.Client(postgresUrl);
  await client.connect();
  await client.query(`create database ${name} template ${template}`).finally(() => client.end());
  return { VARYA_DATABASE_URL: Object.assign(new URL(postgresUrl), { pathname: name }).href };
}

/** A new prefix where there is an S3 server; otherwise nothing, which means the home's folder. */
export function bucketSettings(bucket?: string): Settings {
  if (!s3Url) return {};
  const { origin, username, password, pathname } = new URL(s3Url);
  return {
    VARYA_STORAGE_URL: `s3://${bucket ?? pathname.slice(1)}/${randomUUID()}`,
    VARYA_S3_ENDPOINT: origin,
    VARYA_S3_ACCESS_KEY_ID: username,
    VARYA_S3_SECRET_ACCESS_KEY: password,
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
