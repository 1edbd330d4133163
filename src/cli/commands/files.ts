import { FILE_STATUSES, type FileStatus, type StoredFile } from '../../core/contract/files.js';
import { allPages } from '../../core/sdk/lookups.js';
import { requireConsent } from '../confirm.js';
import { requireListed } from '../find.js';
import { printBulk } from '../output/bulk.js';
import { fields } from '../output/fields.js';
import { printPages } from '../output/table.js';
import { LISTING, oneOf, verb, type Listing } from '../verb.js';

export const verbs = {
  list: verb<Listing & { status?: FileStatus }>(
    [oneOf('--status <status>', FILE_STATUSES), ...LISTING],
    (connected, { search, status }) =>
      printPages(
        connected,
        (page) => connected.api.files.list({ ...page, search, status: status && [status], ordering: 'id' }),
        fields<StoredFile>(connected, [
          'id',
          'original_file_name',
          'client_size',
          'status',
          'samples',
          'created',
        ]),
      ),
  ),

  delete: verb<{ files: string[] }>(['<files...>'], async (connected, given) => {
    const results = await allPages(connected.api.files.list);
    const all = () => Promise.resolve({ count: results.length, results });
    const files = await Promise.all(
      given.files.map((name) => requireListed('file', name, all, (file) => [file.original_file_name])),
    );
    const name = files.map((file) => file.original_file_name).join(', ');
    await requireConsent(connected, connected.t('cli:confirm.delete', { name }));
    const outcome = await connected.api.files.removeMany({ ids: files.map(({ id }) => id) });
    printBulk(connected, outcome, connected.t('cli:done.deleted', { name }));
  }),
};
