import { TIMING } from '../../contract/limits.js';
import type { Clock } from '../clock.js';

/** A first burst into the socket's buffer would otherwise read as gigabytes a second. */
const SHORTEST_SPAN_MS = 250;

/** Bytes a second, averaged over the last 10 s. */
export class SpeedMeter {
  private samples: { atMs: number; bytes: number }[] = [];
  private windowBytes = 0;
  private startedMs: number | undefined;

  constructor(private readonly clock: Clock) {}

  record(bytes: number): void {
    const atMs = this.clock.now();
    this.startedMs ??= atMs;
    this.forgetOld();
    this.samples.push({ atMs, bytes });
    this.windowBytes += bytes;
  }

  get bytesPerSecond(): number {
    if (this.startedMs === undefined) return 0;
    this.forgetOld();
    const spanMs = Math.min(
      Math.max(this.clock.now() - this.startedMs, SHORTEST_SPAN_MS),
      TIMING.speedWindowMs,
    );
    return (this.windowBytes * 1000) / spanMs;
  }

  private forgetOld(): void {
    const oldestMs = this.clock.now() - TIMING.speedWindowMs;
    while (this.samples[0] && this.samples[0].atMs <= oldestMs)
      this.windowBytes -= this.samples.shift()!.bytes;
  }
}
