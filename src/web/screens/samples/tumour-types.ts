import { api } from '../../app/client.js';
import { t } from '../../app/language.js';
import type { Option } from '../../components/fields.js';

/** A text that finds nothing can still be saved, and so can the `stored` one. Both are marked as unknown. */
export async function tumourTypeOptions(typed: string, stored?: string | null): Promise<Option[]> {
  const search = typed || (stored ?? '');
  const { results, is_loaded, is_named } = await api.classification.tumourTypes({ search });
  const found = results.map(({ name, value }) => ({ value, label: value, aliases: [name] }));
  if (!search || is_named || (typed && found.length > 0)) return found;
  return [
    { value: search, label: is_loaded ? t('acmg:tumourType.asTyped', { type: search }) : search },
    ...found,
  ];
}
