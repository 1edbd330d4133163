import type { Clock } from '../../core/sdk/clock.js';

export const DAY_MS = 86_400_000;

/** Moments are stored as ISO text in UTC, which sorts and compares alike in both databases. */
export function now({ clock }: { clock: Clock }, offsetMs = 0): string {
  return new Date(clock.now() + offsetMs).toISOString();
}
