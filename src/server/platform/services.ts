import type { Clock } from '../../core/sdk/clock.js';
import type { Config } from './config.js';
import type { Database } from './database/open.js';
import type { Log } from './log.js';
import { Mailer } from './mail/mailer.js';
import type { Storage } from './storage/storage.js';

/** What outlives a request. A feature that adds a service of its own declares it beside that service. */
export interface Services {
  config: Config;
  clock: Clock;
  log: Log;
  db: Database;
  storage: Storage;
  mail: Mailer;
  /** Where this server listens. */
  ownUrl(): string;
}
