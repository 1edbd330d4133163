import { setImmediate as nextTurn } from 'node:timers/promises';
import { API_PREFIX, type ParsedInputOf } from '../../../core/contract/endpoint.js';
import { PART_CHECKSUM_HEADER, type HeldPart, type uploads } from '../../../core/contract/files.js';
import { isImportableName, isUploadableName } from '../../../core/fastq/names.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { ownership } from '../../platform/caller.js';
import { now } from '../../platform/clock.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Context, Exchange } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import {
  chunkSizeFor,
  PART_URL_LIFETIME_MS,
  partCount,
  requirePart,
} from '../../platform/storage/storage.js';
import type { Scope } from '../access/projects.js';
import { asUpload, newFileKey } from './content.js';
import { findByFingerprint, requireUpload, type FileRow } from './queries.js';
import { insertFile } from './rules.js';
import { requireSpace } from './space.js';
import { fileView } from './views.js';

/** An upload as it stands in the storage, which may have joined it unnoticed, or lost it to an expiry or a restore. */
async function resume(
  { db, storage, config }: Pick<Services, 'config' | 'db' | 'storage'>,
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

/** Begins an upload, or takes up the one that has the same fingerprint. */
export async function startUpload(
  context: Scope & Pick<Context, 'clock' | 'config' | 'language' | 'storage'>,
  { object_key, size, purpose, upload_session, ...input }: ParsedInputOf<typeof uploads.start>,
): Promise<OutputOf<typeof uploads.start>> {
  const { storage, config } = context;
  const name = object_key.split(/[/\\]/).at(-1) ?? '';
  if (!(purpose === 'reads' ? isUploadableName(name) : isImportableName(name))) {
    throw fieldError(
      'object_key',
      purpose === 'reads' ? 'core:upload.notFastq' : 'core:upload.notImportable',
      { file: name },
    );
  }
  // A token with limits takes up only its own uploads.
  const sender = ownership(context.caller).limited_token_id ?? [];
  const fingerprint = input.fingerprint && digestOf(['upload', input.fingerprint, name, size, sender].flat());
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
    file: await fileView(context, current),
    UploadId: upload.id,
    Key: upload.key,
    parts,
    chunk_size: upload.chunkSize,
    part_checksum: storage.partChecksum,
  };
}

/** Where to send one part, or each of them. */
export async function signPartUrls(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'origin' | 'signer' | 'storage'>,
  { upload_id, size, part }: ParsedInputOf<typeof uploads.urls>,
): Promise<OutputOf<typeof uploads.urls>> {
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
    urls.push(await context.storage.partUrl(upload, each, ownUrl));
    // Signing 10,000 for a bucket takes seconds, which other requests must not wait for.
    if (urls.length % 100 === 0) await nextTurn();
  }
  return { urls, chunk_size: upload.chunkSize };
}

export async function receivePart(
  { db, storage }: Pick<Services, 'db' | 'storage'>,
  { upload_id, part }: ParsedInputOf<typeof uploads.putPart>,
  exchange: Exchange,
): Promise<OutputOf<typeof uploads.putPart>> {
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
}

export async function completeUpload(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  { upload_id, parts }: ParsedInputOf<typeof uploads.complete>,
): Promise<FileRow> {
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
  return { ...file, status: 'uploaded' };
}
