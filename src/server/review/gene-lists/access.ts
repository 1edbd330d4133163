import type { Selectable, SelectQueryBuilder } from 'kysely';
import { InputError } from '../../../core/errors.js';
import type { ListScope, ListVersion } from '../../laboratory/panels/gene-list-source.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { notFound } from '../../platform/errors.js';

export type ListRow = Selectable<Tables['gene_lists']>;

export function visibleLists({ db, caller }: ListScope): SelectQueryBuilder<Tables, 'gene_lists', object> {
  const all = db.selectFrom('gene_lists');
  if (caller?.role === 'admin') return all;
  return all.where((eb) => eb.or([eb('owner_id', '=', caller?.id ?? 0), eb('is_public', '=', 1)]));
}

export async function requireList(scope: ListScope, id: number): Promise<ListRow> {
  const list = await visibleLists(scope).selectAll().where('id', '=', id).executeTakeFirst();
  if (!list) throw notFound('review:geneList.notFound', id);
  return list;
}

export async function requireVersion(
  { db }: ListScope,
  list: ListRow,
  version = list.version,
): Promise<ListVersion> {
  const { id, name } = list;
  const row = await db
    .selectFrom('gene_list_versions')
    .selectAll()
    .where((eb) => eb.and({ list_id: id, version }))
    .executeTakeFirst();
  if (!row) throw new InputError('review:geneList.noVersion', { name, version, latest: list.version });
  return { id, name, version, genes: fromJson(row.genes), author: row.author, created: row.created };
}
