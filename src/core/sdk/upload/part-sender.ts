import { PART_CHECKSUM_HEADER } from '../../contract/files.js';
import { VaryaError } from '../../errors.js';
import type { VaryaClient } from '../client.js';
import { ApiError, errorFromReply } from '../errors.js';
import { exchange, isTransient, withRetries } from '../exchange.js';
import { toText, type Bytes } from '../transport.js';

/** A 403 is usually an expired URL, but so look a wrong clock and a bad signature, which no new URL mends. */
const MAX_SIGNINGS_PER_PART = 3;

/** The server, or the bucket, got other bytes than were sent. */
const DAMAGED_IN_TRANSIT = 'server:upload.checksum';
const BUCKET_ASKS_AGAIN = /<Code>(BadDigest|InvalidDigest|IncompleteBody|RequestTimeout)</;

/** With `md5` it goes to a bucket, by a URL that is signed for those very bytes. */
interface OutgoingPart {
  bytes: Bytes;
  sha256: string;
  md5?: string;
}

interface Target {
  upload_id: string;
  object_key: string;
  size: number;
}

/** Sends the parts of one upload to their signed URLs, and signs them again when they expire. */
export class PartSender {
  private signing: ReturnType<PartSender['sign']> | undefined;

  constructor(
    private readonly client: VaryaClient,
    private readonly target: Target,
    private readonly signal: AbortSignal,
  ) {}

  /** Returns the size of a part. */
  async signAll(): Promise<number> {
    this.signing = this.sign();
    return Math.min((await this.signing).chunk_size, this.target.size);
  }

  /** `index` counts from 0. Returns the part's ETag. */
  async send(index: number, part: OutgoingPart, onSent: (bytes: number) => void): Promise<string> {
    const { client, signal } = this;
    for (let signings = 1; ; signings++) {
      const { md5 } = part;
      const signing = md5 ? this.sign({ number: index + 1, md5 }) : (this.signing ??= this.sign());
      const url = new URL((await signing).urls[md5 ? 0 : index] ?? '', client.server).href;
      const etag = await withRetries(() => this.put(url, part, onSent), {
        clock: client.clock,
        signal,
        isWorthRetrying: (error) =>
          isTransient(error) || (error instanceof ApiError && error.code === DAMAGED_IN_TRANSIT),
      });
      if (etag !== null) return etag;
      if (signings === MAX_SIGNINGS_PER_PART) throw new VaryaError('core:upload.refusedSignature');
      // The other workers meet the same expiry, and share one new signing.
      if (this.signing === signing) this.signing = this.sign();
    }
  }

  private sign(part?: { number: number; md5: string }): Promise<{ urls: string[]; chunk_size: number }> {
    return this.client.api.uploads.urls({ ...this.target, part }, { signal: this.signal, retry: true });
  }

  /** Null when the URL is refused. That 403 is the storage's, not the API's, so the session stays. */
  private async put(url: string, part: OutgoingPart, onSent: (bytes: number) => void) {
    onSent(0);
    const response = await exchange(this.client, {
      url,
      method: 'PUT',
      headers: {
        'content-type': 'application/octet-stream',
        ...(part.md5
          ? { 'content-md5': part.md5 }
          : { 'accept-language': this.client.language, [PART_CHECKSUM_HEADER]: part.sha256 }),
      },
      body: part.bytes,
      signal: this.signal,
      onSent,
    });
    const { status } = response;
    const body = await toText(response.body);
    if (status === 403) return null;
    if (BUCKET_ASKS_AGAIN.test(body))
      throw new ApiError(status, { key: 'core:upload.damaged' }, { code: DAMAGED_IN_TRANSIT });
    if (status >= 300) throw errorFromReply({ status, body, isJson: body.startsWith('{') });
    const etag = response.header('etag');
    if (!etag) throw new VaryaError('core:upload.hiddenEtag');
    return etag;
  }
}
