import { stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import type { Insertable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { files } from '../../../core/contract/files.js';
import { InputError } from '../../../core/errors.js';
import { isFastqName } from '../../../core/fastq/names.js';
import { rememberedSha256 } from '../../../core/node/checksum.js';
import { ownership } from '../../platform/caller.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError, HttpError, notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { Scope } from '../access/projects.js';
import { asUpload, newFileKey } from './content.js';
import { findByFingerprint, isNeededByJob, type FileRow } from './queries.js';
import { fileView } from './views.js';

type NewFile = Omit<Insertable<Tables['files']>, 'owner_id' | 'folded' | 'created' | 'touched'>;

/** If another request has just registered the same fingerprint, that file is returned. */
export async function insertFile(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  file: NewFile,
): Promise<FileRow> {
  const created = now(context);
  const inserted = await context.db
    .insertInto('files')
    .values({ ...file, ...ownership(context.caller), folded: fold(file.name), created, touched: created })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  const row = inserted ?? (await findByFingerprint(context, file.fingerprint ?? ''));
  if (!row) throw new Error('A file clashed with one that is gone');
  return row;
}

/** Registers a file on the server's machine where it lies, with no copy. */
export async function linkFile(
  context: Pick<Context, 'caller' | 'clock' | 'config' | 'db'>,
  { path, sha256 }: ParsedInputOf<typeof files.link>,
): Promise<FileRow> {
  const stats = isAbsolute(path) ? await stat(path).catch(() => null) : null;
  if (!stats?.isFile()) throw fieldError('path', 'core:file.missing', { path });
  if ((await rememberedSha256(path, context.config.home)) !== sha256)
    throw new InputError('core:file.changed', { path });

  const name = basename(path);
  const fingerprint = digestOf(['link', path, sha256]);
  const earlier = await findByFingerprint(context, fingerprint);
  if (earlier) return earlier;
  return insertFile(context, {
    name,
    purpose: isFastqName(name) ? 'reads' : 'import',
    size: stats.size,
    status: 'uploaded',
    storage_key: newFileKey(),
    link_path: path,
    sha256,
    fingerprint,
  });
}

/** Frees a file's bytes. Its row stays, so that samples still say what they came from. A linked file is only forgotten. */
export async function removeFile(
  { clock, db, storage }: Pick<Services, 'clock' | 'db' | 'storage'>,
  file: FileRow,
  status: 'deleted' | 'error' = 'deleted',
): Promise<void> {
  await runChange({ db }, async ({ db }) => {
    await db
      .updateTable('files')
      .set({ status, external: null, removed: now({ clock }) })
      .where('id', '=', file.id)
      .execute();
    if (await isNeededByJob(db, file.storage_key))
      throw new HttpError(409, 'server:file.inUse', { file: file.name });
  });
  if (file.upload_id && file.status === 'uploading') await storage.abortUpload(asUpload(file));
  await storage.remove(file.storage_key);
}

export async function removeOwnFile(
  context: Scope & Pick<Services, 'clock' | 'storage'>,
  id: number,
): Promise<void> {
  const { db, caller } = context;
  const file = await db
    .selectFrom('files')
    .selectAll()
    .where('id', '=', id)
    .where('status', '!=', 'deleted')
    .executeTakeFirst();
  if (!file || (file.owner_id !== caller.id && caller.role !== 'admin'))
    throw notFound('server:file.notFound', id);
  for (const sample of (await fileView(context, file)).samples)
    context.accessed.samples.set(sample.id, sample.project_id);
  await removeFile(context, file);
}
