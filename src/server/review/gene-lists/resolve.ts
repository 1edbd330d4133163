import { InputError } from '../../../core/errors.js';
import { nearest } from '../../../core/filter/nearest.js';
import { leavesOf, type Filter } from '../../../core/filter/tree.js';
import type { GeneListSource, ListScope, ListVersion } from '../../laboratory/panels/gene-list-source.js';
import { fold } from '../../platform/database/values.js';
import { requireList, requireVersion, visibleLists } from './access.js';

export async function listNamed(
  scope: ListScope,
  { name, version }: { name: string; version?: number },
): Promise<ListVersion> {
  const callerId = scope.caller?.id;
  const usable = (await visibleLists(scope).selectAll().execute()).filter(
    (list) => list.owner_id === callerId || list.is_public,
  );
  const named = usable.filter(({ folded }) => folded === fold(name));
  const list = named.find(({ owner_id }) => owner_id === callerId) ?? named[0];
  if (list) return requireVersion(scope, list, version);
  const suggestion = nearest(
    name,
    usable.map((each) => each.name),
  );
  throw suggestion
    ? new InputError('review:geneList.misspelt', { name, suggestion })
    : new InputError(scope.caller ? 'review:geneList.unknown' : 'review:geneList.notPublic', { name });
}

/** For a filter that others will run, and so can rest on no one person's list. Undefined if every list in it is public. */
export async function firstPrivateList(
  db: ListScope['db'],
  filter: Filter | null,
): Promise<string | undefined> {
  const lists = await visibleLists({ db }).select('folded').execute();
  const known = new Set(lists.map(({ folded }) => folded));
  const names = leavesOf(filter).flatMap((leaf) => (leaf.kind === 'list' ? leaf.name : []));
  return names.find((name) => !known.has(fold(name)));
}

export const GENE_LISTS: GeneListSource = {
  named: listNamed,
  withId: async (scope, id, version) => requireVersion(scope, await requireList(scope, id), version),
};
