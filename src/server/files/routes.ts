import { stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import type { files } from '../../core/contract/files.js';
import { InputError } from '../../core/errors.js';
import { isFastqName } from '../../core/fastq/names.js';
import { rememberedSha256 } from '../../core/node/checksum.js';
import { contains, fetchPage, only } from '../database/paging.js';
import { digestOf } from '../digest.js';
import { fieldError } from '../http/errors.js';
import type { Handlers } from '../http/handler.js';
import { attachmentView, receiveAttachment } from './attachments.js';
import { fileViews, findByFingerprint, insertFile, newFileKey } from './files.js';

export const fileRoutes: Handlers<typeof files> = {
  async list(context, input) {
    let query = context.db
      .selectFrom('files')
      .selectAll()
      .where('owner_id', '=', context.caller.id)
      .where('status', 'in', input.status ?? ['uploading', 'uploaded', 'error']);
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
