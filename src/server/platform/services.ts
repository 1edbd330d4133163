import type { Clock } from '../../core/sdk/clock.js';
import type { Throttle } from '../laboratory/accounts/throttle.js';
import type { Config } from './config.js';
import type { Database } from './database/open.js';
import type { Presence } from './home/presence.js';
import type { UrlSigner } from './http/signed-urls.js';
import type { JobRunner } from './jobs/runner.js';
import type { Mailer } from './mail/mailer.js';
import type { Storage } from './storage/storage.js';
import type { VariantEngine } from '../results/variants/engine.js';

export interface Log {
  info(facts: object, message: string): void;
  warn(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

/** What outlives a request. */
export interface Services {
  config: Config;
  clock: Clock;
  log: Log;
  db: Database;
  storage: Storage;
  signer: UrlSigner;
  variants: VariantEngine;
  jobs: JobRunner;
  presence: Presence;
  mail: Mailer;
  throttle: Throttle;
  /** Where this server listens. */
  ownUrl(): string;
}

export const DAY_MS = 86_400_000;

/** Moments are stored as ISO text in UTC, which sorts and compares alike in both databases. */
export function now({ clock }: { clock: Clock }, offsetMs = 0): string {
  return new Date(clock.now() + offsetMs).toISOString();
}
