import type { storages } from '../../../core/contract/storages.js';
import { fromJson } from '../../platform/database/values.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { browseStorage } from './browse.js';
import { copyProgress } from './copy-progress.js';
import { listStorages, requireStorage } from './queries.js';
import { addStorage, editStorage, removeStorage } from './rules.js';
import { takeFile } from './take-file.js';
import { storageView, storageViews } from './views.js';

export const storageRoutes: Handlers<typeof storages> = {
  async list(context) {
    const results = await storageViews(context, await listStorages(context));
    return { count: results.length, results };
  },
  create: async (context, input, { closed }) =>
    storageView(context, await addStorage(context, input, closed)),
  update: editStorage,
  async remove(context, { storageId }) {
    await removeStorage(context, storageId);
    return {};
  },
  async browse(context, { storageId, path }, { closed }) {
    const { address } = await requireStorage(context, storageId);
    return browseStorage(context, fromJson(address), path, closed);
  },
  browseLink: (context, { storage, path }, { closed }) => browseStorage(context, storage, path, closed),
  async copyFile(context, { storageId, ...wanted }, { closed }) {
    const { id, address } = await requireStorage(context, storageId);
    return takeFile(context, { id, address: fromJson(address) }, wanted, { how: 'copy', signal: closed });
  },
  async saveAsLink(context, { storageId, ...wanted }, { closed }) {
    const { id, address } = await requireStorage(context, storageId);
    return takeFile(context, { id, address: fromJson(address) }, wanted, { how: 'link', signal: closed });
  },
  copyFromLink(context, { file, storage }, { closed }) {
    const wanted = typeof file === 'string' ? { path: file } : file;
    return takeFile(context, { id: null, address: storage }, wanted, { how: 'copy', signal: closed });
  },
  progress: (context, { object_keys }) => copyProgress(context, object_keys),
};
