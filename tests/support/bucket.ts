import { randomUUID } from 'node:crypto';
import { CreateBucketCommand, PutBucketCorsCommand } from '@aws-sdk/client-s3';
import { readConfig } from '../../src/server/platform/config.js';
import { s3Client } from '../../src/server/platform/storage/bucket.js';
import { storageSettings } from '../../src/server/platform/storage/open.js';
import { scratch } from './files.js';
import { bucketSettings } from './real-servers.js';

/** A bucket of the test's own on the real S3 server, with the settings that name it. */
export async function newBucket() {
  const Bucket = `test-${randomUUID()}`;
  const env = bucketSettings(Bucket);
  const s3 = s3Client(storageSettings(readConfig(scratch(), env)), env.VARYA_S3_ENDPOINT);
  await s3.send(new CreateBucketCommand({ Bucket }));
  /** The rule of docs/administer/deployment.md, unless `changes` spoil it. */
  const allow = (origin, changes = {}) => {
    const rule = {
      AllowedOrigins: [origin],
      AllowedMethods: ['PUT'],
      AllowedHeaders: ['content-md5', 'content-type'],
      ExposeHeaders: ['ETag'],
    };
    return s3.send(
      new PutBucketCorsCommand({ Bucket, CORSConfiguration: { CORSRules: [{ ...rule, ...changes }] } }),
    );
  };
  return { Bucket, env, s3, allow };
}
