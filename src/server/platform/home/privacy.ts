import { chmod, mkdir, stat } from 'node:fs/promises';
import { errorCode, InputError } from '../../../core/errors.js';

const OWNER_ONLY = 0o700;
const OF_OTHERS = 0o077;
/** Marks a folder that is everyone's, such as /tmp. */
const STICKY = 0o1000;

/** Makes the home if need be. One that a person made beforehand is usually open to other users, and is closed. */
export async function makePrivateHome(home: string): Promise<void> {
  await mkdir(home, { recursive: true, mode: OWNER_ONLY });
  const { mode } = await stat(home);
  if ((mode & OF_OTHERS) === 0) return;
  const shared = new InputError('server:home.shared', { home });
  if (mode & STICKY) throw shared;
  await chmod(home, mode & 0o7777 & ~OF_OTHERS).catch((error: unknown) => {
    throw errorCode(error) === 'EPERM' ? shared : error;
  });
}
