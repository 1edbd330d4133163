import type { Clock } from '../../core/sdk/clock.js';
import { HttpError } from '../http/errors.js';

const WINDOW_MS = 15 * 60_000;

/** Tries in 15 minutes. A whole laboratory may sit behind one address, so that limit is wide. */
const TRIES = { password: 10, letter: 5, address: 200 };
type Subject = [kind: keyof typeof TRIES, name: string];

/** Limits guessing at passwords and the sending of letters. Each server counts for itself. */
export class Throttle {
  private readonly counts = new Map<string, { tries: number; untilMs: number }>();

  constructor(private readonly clock: Clock) {}

  /** Counts a try before it is made, so that tries in parallel count too. */
  admit(...subjects: Subject[]): void {
    const nowMs = this.clock.now();
    // Entries are in the order of their expiry.
    for (const [key, { untilMs }] of this.counts) {
      if (untilMs > nowMs) break;
      this.counts.delete(key);
    }
    for (const subject of subjects) {
      const count = this.counts.get(subject.join()) ?? { tries: 0, untilMs: nowMs + WINDOW_MS };
      this.counts.set(subject.join(), count);
      if (count.tries >= TRIES[subject[0]]) {
        throw new HttpError(429, 'server:account.tooManyTries', {
          count: Math.ceil((count.untilMs - nowMs) / 60_000),
        });
      }
      count.tries += 1;
    }
  }

  /** Takes back a try that succeeded. */
  forgive(...subjects: Subject[]): void {
    for (const subject of subjects) {
      const count = this.counts.get(subject.join());
      if (count) count.tries = Math.max(count.tries - 1, 0);
    }
  }
}
