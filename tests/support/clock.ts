import { TIMING } from '../../src/core/contract/limits.js';

/** Time that passes only when a test says so. */
export function manualClock(startMs = Date.now()) {
  let nowMs = startMs;
  const timers = new Set<{ atMs: number; callback(): void }>();
  return {
    now: () => nowMs,
    after(delayMs, callback) {
      const timer = { atMs: nowMs + delayMs, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    advance(ms) {
      nowMs += ms;
      for (const timer of [...timers]) if (timer.atMs <= nowMs && timers.delete(timer)) timer.callback();
    },
  };
}

/** Every wait passes at once and is noted, except a request's timeout, which never does. */
export function hurriedClock() {
  const waits: number[] = [];
  let nowMs = Date.now();
  return {
    waits,
    now: () => nowMs,
    after(delayMs, callback) {
      if (delayMs === TIMING.requestTimeoutMs) return () => undefined;
      waits.push(delayMs);
      nowMs += delayMs;
      const timer = setImmediate(callback);
      return () => clearImmediate(timer);
    },
  };
}
