// A public link of Yandex Disk, by its `public/resources` API, which needs no token.
import { request, type Dispatcher } from 'undici';
import { z } from 'zod';
import type { StorageAddress, StorageEntry } from '../../../core/contract/storages.js';
import { errorText, InputError, VaryaError } from '../../../core/errors.js';
import { dispatcherFor } from '../../../core/node/transport.js';
import type { ExternalPolicy } from '../../platform/config.js';
import { cleanPath, MAX_ENTRIES, requireAllowedHost, type Source } from './source.js';

const MAX_REDIRECTS = 5;
const PAGE_ITEMS = 200;
const SILENCE_MS = 50_000;

const itemSchema = z.object({
  type: z.enum(['file', 'dir']),
  name: z.string(),
  size: z.int().optional(),
  md5: z.string().optional(),
  sha256: z.string().optional(),
});
const resourceSchema = itemSchema.extend({
  _embedded: z.object({ items: z.array(itemSchema), total: z.int() }).optional(),
});

export function yandexSource(
  address: Extract<StorageAddress, { type: 'YANDEX_PUBLIC' }>,
  policy: ExternalPolicy,
  signal: AbortSignal,
): Source {
  async function get(
    target: string,
    path: string,
    headers: Record<string, string> = {},
    redirects = 0,
  ): Promise<Dispatcher.ResponseData> {
    const url = requireAllowedHost(policy, target);
    const { host } = url;
    const options = {
      headers,
      signal,
      dispatcher: dispatcherFor(target),
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    };
    const response = await request(url, options).catch((error: unknown) => {
      throw new VaryaError('storages:unreachable', { host, reason: errorText(error) });
    });
    const {
      statusCode: status,
      headers: { location },
    } = response;
    if (status < 300) return response;
    await response.body.dump();
    if (status < 400 && location && redirects < MAX_REDIRECTS)
      return get(new URL(String(location), url).href, path, headers, redirects + 1);
    if (status === 404) throw new InputError('storages:missing', { path: path || address.public_key });
    if (status === 403) throw new InputError('storages:yandex.password');
    // A quota: trying again soon is no use, so it counts as a refusal and not as a fault of the line.
    if (status === 429) throw new InputError('storages:yandex.quota');
    throw new VaryaError('storages:unreachable', { host, reason: `HTTP ${status}` });
  }

  async function ask<Schema extends z.ZodType>(
    call: string,
    path: string,
    schema: Schema,
    paging = {},
  ): Promise<z.output<Schema>> {
    const inside = cleanPath(address.base_path, path);
    const query = new URLSearchParams({
      public_key: address.public_key,
      ...(inside && { path: `/${inside}` }),
      ...paging,
    });
    const { body } = await get(`${policy.yandexApiUrl}${call}?${query.toString()}`, path);
    const answer = schema.safeParse(await body.json().catch(() => null));
    if (!answer.success) throw new VaryaError('storages:yandex.unreadable');
    return answer.data;
  }

  /** A link can be to one file. It is listed under its name, and asked for with no path. */
  async function pathInLink(path: string): Promise<string> {
    if (address.base_path || path.includes('/')) return path;
    const root = await ask('', '', resourceSchema, { limit: '1' });
    return root.type === 'file' && root.name === path ? '' : path;
  }

  return {
    async list(path) {
      const entries: StorageEntry[] = [];
      const entryOf = ({ name, type, size = 0 }: z.output<typeof itemSchema>) => ({
        name,
        path: cleanPath(path, name),
        is_folder: type === 'dir',
        size: type === 'dir' ? null : size,
      });
      for (;;) {
        const resource = await ask('', path, resourceSchema, {
          sort: 'name',
          limit: String(PAGE_ITEMS),
          offset: String(entries.length),
        });
        if (!resource._embedded) return path ? [] : [entryOf(resource)];
        const { items, total } = resource._embedded;
        if (total > MAX_ENTRIES) throw new InputError('storages:tooManyEntries', { limit: MAX_ENTRIES });
        entries.push(...items.map(entryOf));
        if (items.length === 0 || entries.length >= total) return entries;
      }
    },
    async stat(path) {
      const { type, size = 0, sha256, md5 } = await ask('', await pathInLink(path), resourceSchema);
      if (type === 'dir') throw new InputError('core:file.isFolder', { path });
      return { size, sha256, version: sha256 ?? md5 ?? '' };
    },
    async read(path, offset) {
      // The address is short-lived, so each attempt asks for a new one.
      const { href } = await ask('/download', await pathInLink(path), z.object({ href: z.url() }));
      const { statusCode, body } = await get(href, path, offset > 0 ? { range: `bytes=${offset}-` } : {});
      if (offset === 0 || statusCode === 206) return body;
      body.on('error', () => undefined).destroy();
      throw new InputError('storages:noResume', { host: new URL(href).host });
    },
  };
}
