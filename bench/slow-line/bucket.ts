import { randomUUID } from 'node:crypto';
import { CreateBucketCommand, PutBucketCorsCommand, type S3Client } from '@aws-sdk/client-s3';
import { readConfig } from '../../src/server/platform/config.js';
import { s3Client } from '../../src/server/platform/storage/bucket.js';
import { storageSettings } from '../../src/server/platform/storage/open.js';
import { bucketSettings, hasS3 } from '../../tests/support/real-servers.js';

interface OwnBucket {
  name: string;
  env: Record<string, string>;
  s3: S3Client;
}

/** Undefined outside scripts/with-s3.sh. */
export async function bucketOfItsOwn(home: string): Promise<OwnBucket | undefined> {
  if (!hasS3) return undefined;
  const name = `bench-${randomUUID()}`;
  const env = bucketSettings(name);
  const settings = storageSettings(readConfig(home, env));
  if ('folder' in settings) throw new Error('The settings name no bucket');
  const s3 = s3Client(settings, env.VARYA_S3_ENDPOINT);
  await s3.send(new CreateBucketCommand({ Bucket: name }));
  return { name, env, s3 };
}

/** The rule of docs/administer/deployment.md. */
export async function allowOrigin({ name, s3 }: OwnBucket, origin: string): Promise<void> {
  const rule = {
    AllowedOrigins: [origin],
    AllowedMethods: ['PUT'],
    AllowedHeaders: ['content-md5', 'content-type'],
    ExposeHeaders: ['ETag'],
  };
  await s3.send(new PutBucketCorsCommand({ Bucket: name, CORSConfiguration: { CORSRules: [rule] } }));
}
