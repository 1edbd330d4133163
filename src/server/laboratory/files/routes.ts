import { stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { sql } from 'kysely';
import type { files } from '../../../core/contract/files.js';
import { InputError } from '../../../core/errors.js';
import { isFastqName } from '../../../core/fastq/names.js';
import { rememberedSha256 } from '../../../core/node/checksum.js';
import { contains, fetchPage, only, within } from '../../platform/database/paging.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { attachmentView, receiveAttachment } from '../attachments/attachments.js';
import { fileViews, findByFingerprint, insertFile, newFileKey } from './files.js';
import { removeFile } from './remove.js';
import { analysisBytes, freeBytes, requireSpace } from './space.js';

async function removeOwnFile(context: Context, id: number): Promise<void> {
  const { db, caller } = context;
  const file = await db
    .selectFrom('files')
    .selectAll()
    .where('id', '=', id)
    .where('status', '!=', 'deleted')
    .executeTakeFirst();
  if (!file || (file.owner_id !== caller.id && caller.role !== 'admin'))
    throw notFound('server:file.notFound', id);
  for (const sample of only(await fileViews(context, [file])).samples)
    context.accessed.samples.set(sample.id, sample.project_id);
  await removeFile(context, file);
}

export const fileRoutes: Handlers<typeof files> = {
  async list(context, input) {
    let query = context.db
      .selectFrom('files')
      .selectAll()
      .where('owner_id', '=', context.caller.id)
      .where(within('created', input, context))
      .where('status', 'in', input.status ?? ['uploading', 'uploaded', 'error']);
    if (input.ids) query = query.where('id', 'in', input.ids);
    if (input.search) query = query.where(contains('folded', input.search));
    if (input.upload_session) query = query.where('upload_session', '=', input.upload_session);
    const sortBy = {
      id: 'id',
      original_file_name: 'folded',
      client_size: 'size',
      created: 'created',
    } as const;
    const { count, rows } = await fetchPage(query, input, sortBy);
    return { count, results: await fileViews(context, rows) };
  },

  async sessions({ db, caller }, page) {
    const sessions = db
      .selectFrom('files')
      .select(({ fn }) => [
        sql<string>`upload_session`.as('upload_session'),
        fn.max('id').as('id'),
        fn.min('created').as('created'),
        fn.countAll<number>().as('files'),
        fn.sum<number>('size').as('size'),
        sql<number>`sum(case when status = 'uploaded' then 0 else 1 end)`.as('unfinished'),
      ])
      .where('owner_id', '=', caller.id)
      .where('upload_session', 'is not', null)
      .where('status', '!=', 'deleted')
      .groupBy('upload_session');
    const { count, rows } = await fetchPage(db.selectFrom(sessions.as('sessions')).selectAll(), page, {
      id: 'id',
    });
    return { count, results: rows.map(({ id: _newest, ...session }) => session) };
  },

  async checkSpace(context, { upload_bytes, sample_sizes }) {
    const needed_bytes = upload_bytes + analysisBytes(sample_sizes);
    await requireSpace(context, needed_bytes);
    return { needed_bytes, free_bytes: await freeBytes(context) };
  },

  remove: (context, { id }) => removeOwnFile(context, id).then(() => ({})),
  removeMany: (context, { ids }) =>
    forEachItem(context, ids, 'core:bulk.notDeleted', (id) => removeOwnFile(context, id)),

  async link(context, { path, sha256 }) {
    const stats = isAbsolute(path) ? await stat(path).catch(() => null) : null;
    if (!stats?.isFile()) throw fieldError('path', 'core:file.missing', { path });
    if ((await rememberedSha256(path, context.config.home)) !== sha256)
      throw new InputError('core:file.changed', { path });

    const name = basename(path);
    const fingerprint = digestOf(['link', path, sha256]);
    const file =
      (await findByFingerprint(context, fingerprint)) ??
      (await insertFile(context, {
        name,
        purpose: isFastqName(name) ? 'reads' : 'import',
        size: stats.size,
        status: 'uploaded',
        storage_key: newFileKey(),
        link_path: path,
        sha256,
        fingerprint,
      }));
    return only(await fileViews(context, [file]));
  },

  attach: async (context, input, exchange) =>
    attachmentView(await receiveAttachment(context, input, exchange)),
};
