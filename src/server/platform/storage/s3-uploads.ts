import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  paginateListParts,
  PutObjectCommand,
  UploadPartCommand,
  type Part,
  type S3Client,
} from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import pLimit from 'p-limit';
import type { HeldPart, UploadedPart } from '../../../core/contract/files.js';
import { InputError } from '../../../core/errors.js';
import { notFound } from '../errors.js';
import { s3Client, type Bucket } from './bucket.js';
import { chunkSizeFor, PART_URL_LIFETIME_MS, partBytes, partCount, type Upload } from './storage.js';

export const SMALLEST_PART_BYTES = 5 * 1024 ** 2;
const OWN_PART_BYTES = 16 * 1024 ** 2;
/** Each is held in memory, so that it can be sent again. */
const PARTS_AT_ONCE = 4;

const bare = (etag = '') => etag.replaceAll('"', '');

/** Multipart uploads into a bucket: those of clients, by presigned URLs, and of this machine's own files. */
export class S3Uploads {
  private readonly presigner: S3Client;
  private readonly turns = pLimit(PARTS_AT_ONCE);

  constructor(private readonly bucket: Bucket) {
    this.presigner = s3Client(bucket.settings, bucket.settings.publicEndpoint);
  }

  async size(key: string): Promise<number | null> {
    const { bucket } = this;
    const head = await bucket.find((options) =>
      bucket.client.send(new HeadObjectCommand(bucket.object(key)), options),
    );
    return head && (head.ContentLength ?? 0);
  }

  async begin(key: string): Promise<string> {
    const { bucket } = this;
    const { UploadId = '' } = await bucket.call((options) =>
      bucket.client.send(new CreateMultipartUploadCommand(bucket.object(key)), options),
    );
    return UploadId;
  }

  /** S3 refuses a checksum header that was not signed, so a part that is to be checked is signed with its own. */
  partUrl(
    upload: Pick<Upload, 'id' | 'key'>,
    { number, md5 }: { number: number; md5?: string },
  ): Promise<string> {
    const command = new UploadPartCommand({ ...this.target(upload), PartNumber: number, ContentMD5: md5 });
    return getSignedUrl(this.presigner, command, { expiresIn: PART_URL_LIFETIME_MS / 1000 });
  }

  /** A part's ETag is its MD5, except under some kinds of encryption; such a part is just sent again. */
  async held(upload: Upload): Promise<HeldPart[] | null> {
    const parts = await this.listParts(upload);
    if (parts?.length === 0 && !(await this.isOpen(upload))) return null;
    return (
      parts &&
      parts.map(({ PartNumber = 0, ETag = '' }) => ({
        PartNumber,
        ETag,
        ChecksumMD5: Buffer.from(bare(ETag), 'hex').toString('base64'),
      }))
    );
  }

  /** S3 would join any parts that it is given, so each is checked to be there and of its size. */
  async complete(upload: Upload, parts: UploadedPart[]): Promise<void> {
    if ((await this.size(upload.key)) === upload.size) return;
    const held = await this.listParts(upload);
    if (!held || (held.length === 0 && !(await this.isOpen(upload)))) return this.requireWhole(upload);
    // By number and ETag, since some servers list both copies of a part that was sent twice.
    const sizes = new Map(held.map((part) => [`${part.PartNumber} ${bare(part.ETag)}`, part.Size]));
    const named = new Map(parts.map(({ PartNumber, ETag }) => [PartNumber, bare(ETag)]));
    const ordered = Array.from({ length: partCount(upload) }, (_, index) => {
      const part = index + 1;
      const size = sizes.get(`${part} ${named.get(part)}`);
      const bytes = partBytes(upload, part);
      if (size === undefined) throw new InputError('server:upload.partMissing', { part });
      if (size !== bytes) throw new InputError('server:upload.partSize', { part, bytes });
      return { PartNumber: part, ETag: `"${named.get(part)}"` };
    });
    await this.join(upload, ordered);
  }

  async abort(upload: Upload): Promise<void> {
    const { bucket } = this;
    await bucket.find((options) =>
      bucket.client.send(new AbortMultipartUploadCommand(this.target(upload)), options),
    );
  }

  async sendFile(key: string, path: string): Promise<void> {
    const { bucket } = this;
    const { size } = await stat(path);
    const checked = async (start: number, bytes: number) => {
      const range = { start, end: start + bytes - 1, highWaterMark: 1 << 20 };
      const Body = bytes === 0 ? Buffer.alloc(0) : await buffer(createReadStream(path, range));
      return { Body, ContentMD5: createHash('md5').update(Body).digest('base64') };
    };
    if (size <= OWN_PART_BYTES) {
      return this.turns(async () => {
        const input = { ...bucket.object(key), ...(await checked(0, size)) };
        await bucket.call((options) => bucket.client.send(new PutObjectCommand(input), options));
      });
    }
    const chunkSize = chunkSizeFor(size, OWN_PART_BYTES, SMALLEST_PART_BYTES);
    const upload = { id: await this.begin(key), key, size, chunkSize };
    let hasFailed = false;
    const sendPart = async (index: number): Promise<UploadedPart> => {
      const PartNumber = index + 1;
      if (hasFailed) return { PartNumber, ETag: '' };
      const body = await checked(index * chunkSize, partBytes(upload, PartNumber));
      const input = { ...this.target(upload), PartNumber, ...body };
      const { ETag = '' } = await bucket.call((options) =>
        bucket.client.send(new UploadPartCommand(input), options),
      );
      return { PartNumber, ETag };
    };
    try {
      await this.join(upload, await this.turns.map(Array(partCount(upload)).keys(), sendPart));
    } catch (error) {
      hasFailed = true;
      await this.abort(upload).catch(() => undefined);
      throw error;
    }
  }

  private target({ id, key }: Pick<Upload, 'id' | 'key'>) {
    return { ...this.bucket.object(key), UploadId: id };
  }

  /** Some servers list no parts, with no error, for an upload that they do not know. */
  private async isOpen({ id, key }: Upload): Promise<boolean> {
    const { bucket } = this;
    const { Bucket, Key: Prefix } = bucket.object(key);
    const { Uploads = [] } = await bucket.call((options) =>
      bucket.client.send(new ListMultipartUploadsCommand({ Bucket, Prefix }), options),
    );
    return Uploads.some(({ UploadId }) => UploadId === id);
  }

  private listParts(upload: Upload): Promise<Part[] | null> {
    return this.bucket.find(async (options) => {
      const parts: Part[] = [];
      for await (const page of paginateListParts(
        { client: this.bucket.client },
        this.target(upload),
        options,
      ))
        parts.push(...(page.Parts ?? []));
      return parts;
    });
  }

  /** An upload is unknown also once it has been joined, by a call whose answer was lost. The object decides. */
  private async join(upload: Upload, Parts: UploadedPart[]): Promise<void> {
    const { bucket } = this;
    const input = { ...this.target(upload), MultipartUpload: { Parts } };
    await bucket.find((options) => bucket.client.send(new CompleteMultipartUploadCommand(input), options));
    await this.requireWhole(upload);
  }

  private async requireWhole(upload: Upload): Promise<void> {
    if ((await this.size(upload.key)) !== upload.size) throw notFound('server:upload.notFound', upload.id);
  }
}
