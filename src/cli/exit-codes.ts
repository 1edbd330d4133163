import type { FailureKind } from '../core/errors.js';

export const EXIT = {
  done: 0,
  failed: 1,
  input: 2,
  partial: 3,
  unauthorised: 4,
  /** What a shell reports for a program that Ctrl-C ended. */
  interrupted: 130,
} as const satisfies Record<FailureKind, number> & Record<string, number>;
