import type { StoredFile } from '../../../core/contract/files.js';
import type { StorageAddress } from '../../../core/contract/storages.js';
import { isImportableName, isUploadableName } from '../../../core/fastq/names.js';
import { externalPolicy } from '../../platform/config.js';
import { runChange } from '../../platform/database/change.js';
import { toJson } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError } from '../../platform/errors.js';
import { enqueue } from '../../platform/jobs/queue.js';
import type { Context } from '../../platform/requests/handler.js';
import { cleanPath, openSource, type ExternalFile } from '../external-files/source.js';
import { newFileKey } from '../files/content.js';
import { findByFingerprint } from '../files/queries.js';
import { insertFile } from '../files/rules.js';
import { requireSpace } from '../files/space.js';
import { fileView } from '../files/views.js';

interface Wanted {
  path: string;
  size?: number;
  upload_session?: string;
}

/** Finds the same file when it is asked for again. */
export function externalFingerprint(
  how: 'copy' | 'link',
  storageId: number | null,
  file: ExternalFile,
): string {
  return digestOf([how, storageId, file]);
}

/** Registers an external file, as a copy that a job will make or as a link. Asked for again, it is the same file. */
export async function takeFile(
  context: Context,
  storage: { id: number | null; address: StorageAddress },
  { size, upload_session, ...wanted }: Wanted,
  { how, signal }: { how: 'copy' | 'link'; signal: AbortSignal },
): Promise<{ file: StoredFile; object_key: string }> {
  const path = cleanPath(wanted.path);
  const name = path.split('/').at(-1) ?? '';
  if (!isUploadableName(name) && !isImportableName(name))
    throw fieldError('path', 'core:upload.notFastq', { file: name });
  const source = await openSource(storage.address, externalPolicy(context.config), signal);
  const from: ExternalFile = { ...(await source.stat(path)), address: storage.address, path };
  if (from.size === 0) throw fieldError('path', 'core:upload.empty', { file: name });
  if (size !== undefined && size !== from.size) throw fieldError('size', 'storages:changed', { path });

  const fingerprint = externalFingerprint(how, storage.id, from);
  const key = newFileKey();
  const common = {
    name,
    purpose: isUploadableName(name) ? 'reads' : 'import',
    size: from.size,
    storage_key: key,
    fingerprint,
    upload_session,
  } as const;
  let file = await findByFingerprint(context, fingerprint);
  if (how === 'link')
    file ??= await insertFile(context, {
      ...common,
      status: 'uploaded',
      external: toJson(from),
      external_storage_id: storage.id,
    });
  if (!file) {
    await requireSpace(context, from.size);
    file = await runChange(context, async (context) => {
      const { db } = context;
      const copy = await insertFile(context, { ...common, status: 'uploading' });
      // Another request was quicker.
      if (copy.storage_key !== key) return copy;
      const job = await enqueue(context, { kind: 'copy', payload: { key, from }, threads: 0 });
      await db.updateTable('files').set({ copy_job_id: job.id }).where('id', '=', copy.id).execute();
      return copy;
    });
  }
  return { file: await fileView(context, file), object_key: file.storage_key };
}
