import { PART_CHECKSUM_HEADER } from '../../contract/files.js';
import { VaryaError } from '../../errors.js';
import type { VaryaClient } from '../client.js';
import { ApiError, errorFromReply } from '../errors.js';
import { exchange, isTransient, withRetries } from '../exchange.js';
import { toText, type Bytes } from '../transport.js';

/** A 403 is usually an expired URL, but so look a wrong clock and a bad signature, which no new URL mends. */
const MAX_SIGNINGS_PER_PART = 3;

/** The server got other bytes than were sent. */
const DAMAGED_IN_TRANSIT = 'server:upload.checksum';

interface Target {
  upload_id: string;
  object_key: string;
  size: number;
}

/** Sends the parts of one upload to their signed URLs, and signs them again when they expire. */
export class PartSender {
  private signing: ReturnType<PartSender['sign']>;

  constructor(
    private readonly client: VaryaClient,
    private readonly target: Target,
    private readonly signal: AbortSignal,
  ) {
    this.signing = this.sign();
  }

  async chunkSize(): Promise<number> {
    return Math.min((await this.signing).chunk_size, this.target.size);
  }

  /** `index` counts from 0. Returns the part's ETag. */
  async send(
    index: number,
    part: { bytes: Bytes; sha256: string },
    onSent: (bytes: number) => void,
  ): Promise<string> {
    const { client, signal } = this;
    for (let signings = 1; ; signings++) {
      const { signing } = this;
      const url = new URL((await signing).urls[index] ?? '', client.server).href;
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

  private sign(): Promise<{ urls: string[]; chunk_size: number }> {
    return this.client.api.uploads.urls(this.target, { signal: this.signal, retry: true });
  }

  /** Null when the URL is refused. That 403 is the storage's, not the API's, so the session stays. */
  private async put(url: string, part: { bytes: Bytes; sha256: string }, onSent: (bytes: number) => void) {
    onSent(0);
    const response = await exchange(this.client, {
      url,
      method: 'PUT',
      headers: {
        'content-type': 'application/octet-stream',
        'accept-language': this.client.language,
        [PART_CHECKSUM_HEADER]: part.sha256,
      },
      body: part.bytes,
      signal: this.signal,
      onSent,
    });
    const { status } = response;
    const body = await toText(response.body);
    if (status === 403) return null;
    if (status >= 300) throw errorFromReply({ status, body, isJson: body.startsWith('{') });
    const etag = response.header('etag');
    if (!etag) throw new VaryaError('core:upload.hiddenEtag');
    return etag;
  }
}
