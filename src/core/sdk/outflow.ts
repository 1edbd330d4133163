import { SLOWEST_LINE_BYTES_PER_SECOND, UPLOAD_WORKERS } from '../contract/limits.js';
import type { Clock } from './clock.js';

/** The line is shared by the parts in flight, and by the calls that are made meanwhile. */
const SLOWEST_BYTES_PER_MS = SLOWEST_LINE_BYTES_PER_SECOND / (UPLOAD_WORKERS + 1) / 1000;
/** The most that Linux lets a socket hold unsent, by default. */
const SOCKET_BUFFER_BYTES = 4 * 1024 ** 2;

/**
 * How long a request's body may still be on its way. A transport counts as sent what the socket has taken, and on a slow
 * line that is minutes' worth, which then leaves with no sign of life.
 */
export class Outflow {
  private readonly startedMs: number;
  private arrivalMs: number;

  /** Until the transport tells of progress, which `fetch` never does, the whole body may be moving. */
  constructor(
    private readonly clock: Clock,
    bodyBytes: number,
  ) {
    this.startedMs = clock.now();
    this.arrivalMs = this.startedMs + bodyBytes / SLOWEST_BYTES_PER_MS;
  }

  sent(bytes: number): void {
    const nowMs = this.clock.now();
    const buffered = Math.min(bytes, SOCKET_BUFFER_BYTES);
    // What no buffer could hold has really left, and shows the line to be at least that fast.
    const provenBytesPerMs = (bytes - buffered) / Math.max(nowMs - this.startedMs, 1);
    this.arrivalMs = nowMs + buffered / Math.max(provenBytesPerMs, SLOWEST_BYTES_PER_MS);
  }

  get mayBeMoving(): boolean {
    return this.clock.now() < this.arrivalMs;
  }
}
