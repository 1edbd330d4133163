import type { files, uploads } from '../../../core/contract/files.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { receiveAttachment } from '../attachments/rules.js';
import { attachmentView } from '../attachments/views.js';
import { listOwnFiles, listUploadSessions } from './queries.js';
import { linkFile, removeOwnFile } from './rules.js';
import { checkSpace } from './space.js';
import { completeUpload, receivePart, signPartUrls, startUpload } from './uploads.js';
import { fileView, fileViews } from './views.js';

export const fileRoutes: Handlers<typeof files> = {
  async list(context, input) {
    const { count, rows } = await listOwnFiles(context, input);
    return { count, results: await fileViews(context, rows) };
  },
  sessions: listUploadSessions,
  checkSpace,
  async remove(context, { id }) {
    await removeOwnFile(context, id);
    return {};
  },
  removeMany: (context, { ids }) =>
    forEachItem(context, ids, 'core:bulk.notDeleted', (id) => removeOwnFile(context, id)),
  link: async (context, input) => fileView(context, await linkFile(context, input)),
  attach: async (context, input, exchange) =>
    attachmentView(await receiveAttachment(context, input, exchange)),
};

export const uploadRoutes: Handlers<typeof uploads> = {
  start: startUpload,
  urls: signPartUrls,
  putPart: receivePart,
  complete: async (context, input) => ({
    file: await fileView(context, await completeUpload(context, input)),
  }),
};
