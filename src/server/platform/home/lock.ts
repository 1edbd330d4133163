import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { errorCode, VaryaError } from '../../../core/errors.js';

export class HomeLockedError extends VaryaError {}

/**
 * Takes the home for this process, and returns the function that gives it back. Node has no file locks, but SQLite
 * holds one of the operating system's for an exclusive transaction, and that ends with the process however it dies.
 */
export function lockHome(home: string): () => void {
  const path = join(home, 'server.lock');
  try {
    // Only to learn in Node's words that the folder cannot be written. Closing a file drops this process's locks
    // on it, so one that exists is left alone.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  const lock = new Sqlite(path, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    throw errorCode(error) === 'SQLITE_BUSY' ? new HomeLockedError('server:home.locked', { home }) : error;
  }
  return () => {
    lock.exec('COMMIT');
    lock.close();
  };
}
