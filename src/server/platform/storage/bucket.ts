// One S3 bucket: its client, and what its failures mean.
import { S3Client } from '@aws-sdk/client-s3';
import pRetry from 'p-retry';
import { errorCode, VaryaError } from '../../../core/errors.js';
import { UnavailableError } from '../errors.js';
import { checkedKey, type StorageUse } from './storage.js';

// The package is pinned to a release that supports Node 20, so its notice about later ones does not apply.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

export interface BucketSettings {
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  /** Undefined for AWS. */
  endpoint?: string;
  /** The endpoint as clients reach it. */
  publicEndpoint?: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
}

/** A patient caller waits about five minutes in all. */
const RETRIES = { hasty: 2, patient: 35 };
const BACKOFF = { minTimeout: 200, maxTimeout: 10_000 };
/** Ceph's and MinIO's words for it; others answer 507. */
const FULL = /Quota|StorageFull/;
const WORTH_RETRYING = /^(RequestTimeout|BadDigest|InternalError|SlowDown)$/;

export const statusOf = (error: unknown): number | undefined =>
  (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;

export function s3Client(settings: BucketSettings, endpoint: string | undefined): S3Client {
  const { region, accessKeyId, secretAccessKey } = settings;
  return new S3Client({
    endpoint,
    region,
    credentials: { accessKeyId, secretAccessKey },
    forcePathStyle: endpoint !== undefined,
    maxAttempts: 1,
    // Otherwise a presigned URL would demand the checksum of an empty body. Content-MD5 checks every write.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    // A genome browser holds many ranges open, and none may wait for a socket.
    requestHandler: {
      connectionTimeout: 10_000,
      socketTimeout: 120_000,
      httpAgent: { maxSockets: Infinity },
      httpsAgent: { maxSockets: Infinity },
    },
  });
}

/** A fault of this machine's disk, which the bucket is not to blame for. */
const isLocal = (error: unknown) =>
  /^(open|read|write|mkdir|rename)$/.test((error as { syscall?: string }).syscall ?? '') &&
  !/^(ECONN|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH)/.test(errorCode(error) ?? '');

export class Bucket {
  readonly client: S3Client;

  constructor(
    readonly settings: BucketSettings,
    private readonly use: Pick<StorageUse, 'isPatient' | 'signal'>,
  ) {
    this.client = s3Client(settings, settings.endpoint);
  }

  object(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.settings.bucket, Key: this.settings.prefix + checkedKey(key) };
  }

  /** Repeats work that is safe to repeat while the bucket is unreachable or full. What is not there has the code ENOENT. */
  call<Result>(work: (options: { abortSignal?: AbortSignal }) => Promise<Result>): Promise<Result> {
    const { signal, isPatient } = this.use;
    const attempt = () =>
      work({ abortSignal: signal }).catch((error: unknown) => {
        throw this.explain(error);
      });
    return pRetry(attempt, {
      ...BACKOFF,
      retries: isPatient ? RETRIES.patient : RETRIES.hasty,
      signal,
      shouldRetry: ({ error }) => error instanceof UnavailableError,
    });
  }

  /** As `call`, with null for what is not there. */
  find<Result>(work: (options: { abortSignal?: AbortSignal }) => Promise<Result>): Promise<Result | null> {
    return this.call(work).catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return null;
      throw error;
    });
  }

  private explain(error: unknown): unknown {
    if (error instanceof VaryaError || isLocal(error)) return error;
    const { bucket } = this.settings;
    const { name } = error as Error;
    const status = statusOf(error);
    if (status === 404 && name !== 'NoSuchBucket')
      return Object.assign(new Error(`Not in the bucket: ${name}`), { code: 'ENOENT' });
    if (status === 507 || FULL.test(name)) return new UnavailableError('server:storage.full', { bucket });
    const reason = errorCode(error) ?? name;
    const isRefusal = status && status >= 300 && status < 500 && status !== 429 && !WORTH_RETRYING.test(name);
    return isRefusal
      ? new VaryaError('server:storage.refused', { bucket, reason: `${status} ${reason}` })
      : new UnavailableError('server:storage.unreachable', { bucket, reason });
  }
}
