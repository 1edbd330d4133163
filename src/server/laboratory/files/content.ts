import { randomUUID } from 'node:crypto';
import { fromJson } from '../../platform/database/values.js';
import type { Upload } from '../../platform/storage/storage.js';
import type { StoredInput } from '../attachments/stored-input.js';
import type { FileRow } from './queries.js';

/** A key holds nothing that a person typed. */
export const newFileKey = (): string => `files/${randomUUID()}`;

export function fileAsInput({ name, sha256, storage_key, link_path, external }: FileRow): StoredInput {
  return { name, sha256, key: storage_key, link: link_path, external: external && fromJson(external) };
}

export function asUpload({ upload_id, storage_key, size, chunk_size }: FileRow): Upload {
  return { id: upload_id ?? '', key: storage_key, size, chunkSize: chunk_size ?? size };
}
