import type { Clock } from '../../../core/sdk/clock.js';
import { HttpError } from '../errors.js';

const WINDOW_MS = 60_000;

/** Stops a script that has run wild from taking the server from everyone else. Each server counts for itself. */
export class RateLimit {
  private readonly counts = new Map<string | number, number>();
  private windowEnd = 0;

  constructor(
    private readonly limit: number,
    private readonly clock: Clock,
  ) {}

  /** `who` is a user's id, or the address of someone who is not logged in. */
  admit(who: string | number): void {
    if (this.clock.now() >= this.windowEnd) {
      this.counts.clear();
      this.windowEnd = this.clock.now() + WINDOW_MS;
    }
    const count = (this.counts.get(who) ?? 0) + 1;
    if (count > this.limit) throw new HttpError(429, 'server:request.tooMany', { limit: this.limit });
    this.counts.set(who, count);
  }
}
