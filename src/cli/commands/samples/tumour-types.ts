import type { TumourTypeChoice } from '../../../core/contract/classification.js';
import { InputError } from '../../../core/errors.js';
import type { Connected } from '../../connect.js';
import { fields } from '../../output/fields.js';
import { printTable } from '../../output/table.js';
import { COLUMNS, verb } from '../../verb.js';

const MOST_SUGGESTED = 5;

export const tumourTypes = verb<{ text: string }>(['<text>', COLUMNS], async (connected, { text }) => {
  const { results, is_loaded } = await connected.api.classification.tumourTypes({ search: text });
  if (!is_loaded) throw new InputError('acmg:tumourType.notLoaded');
  printTable(connected, results, fields<TumourTypeChoice>(connected, ['id', 'name']));
});

export async function warnOfUnknownType({ api, t, say }: Connected, type: string | null): Promise<void> {
  if (!type) return;
  const { results, is_loaded, is_named } = await api.classification.tumourTypes({ search: type });
  if (is_named || !is_loaded) return;
  say(t('acmg:tumourType.unknown', { type }));
  const names = results.slice(0, MOST_SUGGESTED).map(({ value }) => value);
  if (names.length > 0) say(t('acmg:tumourType.similar', { names: names.join('; ') }));
}
