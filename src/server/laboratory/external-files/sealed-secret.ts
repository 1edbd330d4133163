// An external storage's secret as the database, its backups and job payloads hold it. The key is in none of them.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, VaryaError } from '../../../core/errors.js';

const CIPHER = 'aes-256-gcm';
const PREFIX = 'sealed:';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const cipherKey = (key: string) => createHash('sha256').update(key).digest();

/** For a server without VARYA_SECRET_KEY. Call it with the home locked. */
export async function homeSecretKey(home: string): Promise<string> {
  const path = join(home, 'secret.key');
  try {
    return (await readFile(path, 'utf8')).trim();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  const key = randomBytes(32).toString('base64url');
  await writeFile(`${path}.new`, `${key}\n`, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
  return key;
}

export function seal(secret: string, key: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, cipherKey(key), nonce);
  const bytes = [nonce, cipher.update(secret, 'utf8'), cipher.final(), cipher.getAuthTag()];
  return PREFIX + Buffer.concat(bytes).toString('base64url');
}

export const isSealed = (stored: string): boolean => stored.startsWith(PREFIX);

export function unseal(stored: string, key: string): string {
  const bytes = Buffer.from(stored.slice(PREFIX.length), 'base64url');
  try {
    const decipher = createDecipheriv(CIPHER, cipherKey(key), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]).toString();
  } catch {
    throw new VaryaError('storages:otherSecretKey');
  }
}
