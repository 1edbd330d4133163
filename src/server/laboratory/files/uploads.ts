import { setImmediate as nextTurn } from 'node:timers/promises';
import { API_PREFIX } from '../../../core/contract/endpoint.js';
import { PART_CHECKSUM_HEADER, type HeldPart, type uploads } from '../../../core/contract/files.js';
import { isImportableName, isUploadableName } from '../../../core/fastq/names.js';
import { now } from '../../platform/clock.js';
import { only } from '../../platform/database/paging.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import {
  chunkSizeFor,
  PART_URL_LIFETIME_MS,
  partCount,
  requirePart,
  type Upload,
} from '../../platform/storage/storage.js';
import { fileViews, findByFingerprint, insertFile, newFileKey, type FileRow } from './files.js';
import { requireSpace } from './space.js';

export function asUpload({ upload_id, storage_key, size, chunk_size }: FileRow): Upload {
  return { id: upload_id ?? '', key: storage_key, size, chunkSize: chunk_size ?? size };
}

async function requireUpload({ db, caller }: Context, uploadId: string): Promise<FileRow> {
  const file = await db
    .selectFrom('files')
    .selectAll()
    .where('upload_id', '=', uploadId)
    .where('owner_id', '=', caller.id)
    .where('status', 'in', ['uploading', 'uploaded'])
    .executeTakeFirst();
  if (!file) throw notFound('server:upload.notFound', uploadId);
  return file;
}

/** An upload as it stands in the storage, which may have joined it unnoticed, or lost it to an expiry or a restore. */
async function resume(
  { db, storage, config }: Context,
  file: FileRow,
): Promise<{ current: FileRow; parts: HeldPart[] }> {
  const parts = file.status === 'uploading' ? await storage.heldParts(asUpload(file)) : [];
  if (file.status !== 'uploading' || parts?.length) return { current: file, parts: parts ?? [] };
  const isJoined = (await storage.size(file.storage_key)) === file.size;
  if (parts && !isJoined) return { current: file, parts };
  const changes = isJoined
    ? { status: 'uploaded' as const }
    : {
        upload_id: await storage.beginUpload(file.storage_key),
        chunk_size: chunkSizeFor(file.size, config.VARYA_PART_BYTES, storage.smallestPartBytes),
      };
  await db
    .updateTable('files')
    .set(changes)
    .where('id', '=', file.id)
    .where('status', '=', 'uploading')
    .execute();
  return { current: { ...file, ...changes }, parts: [] };
}

export const uploadRoutes: Handlers<typeof uploads> = {
  async start(context, { object_key, size, purpose, upload_session, ...input }) {
    const { storage, config } = context;
    const name = object_key.split(/[/\\]/).at(-1) ?? '';
    if (!(purpose === 'reads' ? isUploadableName(name) : isImportableName(name))) {
      throw fieldError(
        'object_key',
        purpose === 'reads' ? 'core:upload.notFastq' : 'core:upload.notImportable',
        { file: name },
      );
    }
    const fingerprint = input.fingerprint && digestOf(['upload', input.fingerprint, name, size]);
    let file = fingerprint && (await findByFingerprint(context, fingerprint));
    const isResumed = Boolean(file);
    if (!file) {
      await requireSpace(context, size);
      const key = newFileKey();
      const chunkSize = chunkSizeFor(size, config.VARYA_PART_BYTES, storage.smallestPartBytes);
      const upload = { id: await storage.beginUpload(key), key, size, chunkSize };
      file = await insertFile(context, {
        name,
        purpose,
        size,
        status: 'uploading',
        storage_key: key,
        fingerprint: fingerprint || null,
        upload_id: upload.id,
        chunk_size: chunkSize,
        upload_session,
      });
      if (file.upload_id !== upload.id) await storage.abortUpload(upload);
    }
    const { current, parts } = isResumed ? await resume(context, file) : { current: file, parts: [] };
    const upload = asUpload(current);
    return {
      file: only(await fileViews(context, [current])),
      UploadId: upload.id,
      Key: upload.key,
      parts,
      chunk_size: upload.chunkSize,
      part_checksum: storage.partChecksum,
    };
  },

  async urls(context, { upload_id, size, part }) {
    const file = await requireUpload(context, upload_id);
    if (size !== file.size) throw fieldError('size', 'server:upload.otherSize', { bytes: file.size });
    await context.db
      .updateTable('files')
      .set({ touched: now(context) })
      .where('id', '=', file.id)
      .execute();
    const upload = asUpload(file);
    if (part) requirePart(upload, part.number);
    const wanted = part
      ? [part]
      : Array.from({ length: partCount(upload) }, (_, index) => ({ number: index + 1 }));
    const urls: string[] = [];
    for (const each of wanted) {
      const path = `${API_PREFIX}files/s3/parts/${upload.id}/${each.number}/`;
      const ownUrl = () =>
        context.origin + context.signer.sign(path, PART_URL_LIFETIME_MS, context.caller.tokenId);
      // Signing 10,000 for a bucket takes seconds, which other requests must not wait for.
      if (urls.push(await context.storage.partUrl(upload, each, ownUrl)) % 100 === 0) await nextTurn();
    }
    return { urls, chunk_size: upload.chunkSize };
  },

  async putPart({ db, storage }, { upload_id, part }, exchange) {
    const file = await db
      .selectFrom('files')
      .selectAll()
      .where('upload_id', '=', upload_id)
      .where('status', '=', 'uploading')
      .executeTakeFirst();
    if (!file) throw notFound('server:upload.notFound', upload_id);
    const checksum = exchange.headers[PART_CHECKSUM_HEADER]?.toString();
    const received = await storage.receivePart(asUpload(file), part, exchange.body, checksum);
    exchange.setHeader('etag', received.ETag);
    return received;
  },

  async complete(context, { upload_id, parts }) {
    const file = await requireUpload(context, upload_id);
    if (file.status === 'uploading') {
      await context.storage.completeUpload(asUpload(file), parts);
      await context.db
        .updateTable('files')
        .set({ status: 'uploaded' })
        .where('id', '=', file.id)
        .where('status', '=', 'uploading')
        .execute();
    }
    return { file: only(await fileViews(context, [{ ...file, status: 'uploaded' }])) };
  },
};
