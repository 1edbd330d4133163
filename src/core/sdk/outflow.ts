import { SLOWEST_LINE_BYTES_PER_SECOND, UPLOAD_WORKERS } from '../contract/limits.js';
import type { Clock } from './clock.js';

/** The line is shared by the parts in flight, and by the calls that are made meanwhile. */
const SHARERS = UPLOAD_WORKERS + 1;
const SLOWEST_BYTES_PER_MS = SLOWEST_LINE_BYTES_PER_SECOND / SHARERS / 1000;
/** Linux lets a socket hold 4 MB unsent, and a proxy on the way holds twice that. */
const BUFFERED_BYTES = 12 * 1024 ** 2;
/** The time of a smaller body says more of the server than of the line. */
const TELLING_BYTES = 1024 ** 2;

/** By client, the bytes a millisecond at which its last large body arrived. */
const knownSpeeds = new WeakMap<object, number>();

/**
 * How long a request's body may still be on its way. A transport counts as sent what the socket has taken, and on a slow
 * line that is minutes' worth, which then leaves with no sign of life. A line is taken to be slow until it proves faster.
 */
export class Outflow {
  private readonly startedMs: number;
  private readonly bytesPerMs: number;
  /** Undefined until the transport tells of progress, which `fetch` never does. */
  private last: { bytes: number; atMs: number } | undefined;

  constructor(
    private readonly client: { clock: Clock },
    private readonly bodyBytes: number,
  ) {
    this.startedMs = client.clock.now();
    this.bytesPerMs = Math.max((knownSpeeds.get(client) ?? 0) / SHARERS, SLOWEST_BYTES_PER_MS);
  }

  sent(bytes: number): void {
    this.last = { bytes, atMs: this.client.clock.now() };
  }

  arrived(): void {
    const elapsedMs = Math.max(this.client.clock.now() - this.startedMs, 1);
    if (this.bodyBytes >= TELLING_BYTES) knownSpeeds.set(this.client, this.bodyBytes / elapsedMs);
  }

  /** The line may only have become slower, so the next attempt gets all the time that it could need. */
  timedOut(): void {
    knownSpeeds.delete(this.client);
  }

  get mayBeMoving(): boolean {
    const { client, last, startedMs, bytesPerMs } = this;
    const sinceStartMs = startedMs + (last?.bytes ?? this.bodyBytes) / bytesPerMs;
    const sinceLastMs = last ? last.atMs + BUFFERED_BYTES / bytesPerMs : Infinity;
    return client.clock.now() < Math.min(sinceStartMs, sinceLastMs);
  }
}
