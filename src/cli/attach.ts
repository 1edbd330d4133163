import { basename } from 'node:path';
import type { AttachmentKind } from '../core/contract/files.js';
import { fileBytes } from '../core/node/files.js';
import type { Connected } from './connect.js';

/** Sends a small file whole, and gives the id by which another call names it. */
export async function attach(
  { api, signal }: Connected,
  path: string,
  kind: AttachmentKind,
): Promise<number> {
  const file = await fileBytes(path);
  return (await api.files.attach({ name: basename(path), kind }, { file, signal, retry: true })).id;
}
