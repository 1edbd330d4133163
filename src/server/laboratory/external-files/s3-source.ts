import {
  GetObjectCommand,
  HeadObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import type { StorageAddress, StorageEntry } from '../../../core/contract/storages.js';
import { errorText, InputError, VaryaError } from '../../../core/errors.js';
import type { ExternalPolicy } from '../../platform/config.js';
import { statusOf } from '../../platform/storage/bucket.js';
import { unseal } from './sealed-secret.js';
import { cleanPath, MAX_ENTRIES, requireAllowedHost, type Source } from './source.js';

export function s3Source(
  address: Extract<StorageAddress, { type: 'S3' }>,
  policy: ExternalPolicy,
  abortSignal: AbortSignal,
): Source {
  const { host } = requireAllowedHost(policy, address.endpoint);
  const client = new S3Client({
    endpoint: address.endpoint,
    region: address.region,
    credentials: {
      accessKeyId: address.access_key_id,
      secretAccessKey: unseal(address.secret_access_key, policy.secretKey ?? ''),
    },
    // Otherwise the bucket's name would become part of the host, which was not the one that is allowed.
    forcePathStyle: true,
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      connectionTimeout: 10_000,
      socketTimeout: 50_000,
      httpAgent: { keepAlive: false },
      httpsAgent: { keepAlive: false },
    },
  });
  const object = (path: string) => ({ Bucket: address.bucket, Key: cleanPath(address.base_path, path) });

  async function explained<Result>(path: string, call: Promise<Result>): Promise<Result> {
    try {
      return await call;
    } catch (error) {
      const status = (error instanceof S3ServiceException && statusOf(error)) || 500;
      if (error instanceof VaryaError) throw error;
      if (status === 404) throw new InputError('storages:missing', { path: path || address.bucket });
      if (status < 500) throw new InputError('storages:refused', { host, reason: (error as Error).name });
      throw new VaryaError('storages:unreachable', { host, reason: errorText(error) });
    }
  }

  async function list(path: string): Promise<StorageEntry[]> {
    const { Bucket, Key } = object(path);
    const Prefix = Key && `${Key}/`;
    const entries: StorageEntry[] = [];
    const add = (key = '', size: number | null) => {
      const name = key.slice(Prefix.length).replace(/\/$/, '');
      if (!/^\.{0,2}$/.test(name))
        entries.push({ name, path: cleanPath(path, name), is_folder: size === null, size });
    };
    for await (const page of paginateListObjectsV2(
      { client },
      { Bucket, Prefix, Delimiter: '/' },
      { abortSignal },
    )) {
      for (const folder of page.CommonPrefixes ?? []) add(folder.Prefix, null);
      for (const file of page.Contents ?? []) add(file.Key, file.Size ?? 0);
      if (entries.length > MAX_ENTRIES)
        throw new InputError('storages:tooManyEntries', { limit: MAX_ENTRIES });
    }
    return entries;
  }

  return {
    list: (path) => explained(path, list(path)),
    async stat(path) {
      const { ContentLength = 0, ETag = '' } = await explained(
        path,
        client.send(new HeadObjectCommand(object(path)), { abortSignal }),
      );
      return { size: ContentLength, version: ETag };
    },
    async read(path, offset) {
      const command = new GetObjectCommand({
        ...object(path),
        Range: offset > 0 ? `bytes=${offset}-` : undefined,
      });
      const { Body, ContentRange } = await explained(path, client.send(command, { abortSignal }));
      if (offset > 0 && !ContentRange?.startsWith(`bytes ${offset}-`))
        throw new InputError('storages:noResume', { host });
      return Body as AsyncIterable<Uint8Array>;
    },
  };
}
