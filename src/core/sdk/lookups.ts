import type { Page } from '../contract/common.js';
import { LIMITS } from '../contract/limits.js';
import type { VariantRow } from '../variants/variant.js';
import type { CallOptions, VaryaClient } from './client.js';
import { NotFoundError } from './errors.js';

/** Every item of a list, fetched a page at a time. */
export async function allPages<Item>(
  fetchPage: (page: { page: number; page_size: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const { count, results } = await fetchPage({ page, page_size: LIMITS.pageSize });
    items.push(...results);
    if (results.length === 0 || items.length >= count) return items;
  }
}

/** One variant with its transcripts and its frequency in the project. An empty answer is a 404. */
export async function getVariant(
  client: VaryaClient,
  variant: { project_id?: number; sample_id: number; id: string },
  options?: CallOptions,
): Promise<VariantRow> {
  const query = { ...variant, format: 'json', calc_project_freq: true, with_transcripts: true } as const;
  const [row] = (await client.api.variants.list(query, options)).results;
  if (!row) throw new NotFoundError(404, { key: 'core:notFound.variant', params: { id: variant.id } });
  return row;
}
