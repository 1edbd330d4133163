import type { Translate } from '../i18n/translate.js';
import type { Api } from './client.js';
import { allPages } from './lookups.js';

/** Few enough for one address. */
const IDS_AT_ONCE = 200;

/** For the question before samples are deleted: whose parents or normals they are. A child or a tumour that goes with them is left out. */
export async function parentWarnings(
  api: Api,
  samples: { id: number; name: string }[],
  t: Translate,
): Promise<string[]> {
  const names = new Map<number | null, string>(samples.map(({ id, name }) => [id, name]));
  const lines = new Set<string>();
  const ofNormals: string[] = [];
  for (let at = 0; at < samples.length; at += IDS_AT_ONCE) {
    const parent_ids = samples.slice(at, at + IDS_AT_ONCE).map(({ id }) => id);
    for (const child of await allPages((page) => api.samples.list({ ...page, parent_ids })))
      for (const role of ['father', 'mother'] as const) {
        const parent = names.get(child[`${role}_id`]);
        if (parent && !names.has(child.id))
          lines.add(t(`core:parentOf.${role}`, { parent, child: child.name }));
      }
    for (const { id, name, normal_id } of await allPages((page) =>
      api.samples.list({ ...page, normal_ids: parent_ids }),
    ))
      if (!names.has(id))
        ofNormals.push(t('core:parentOf.normal', { normal: names.get(normal_id) ?? '', tumour: name }));
  }
  return [...lines, ...(lines.size > 0 ? [t('core:parentOf.loss')] : []), ...ofNormals];
}
