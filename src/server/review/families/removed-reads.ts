import { formatDate } from '../../../core/format/values.js';
import type { Message } from '../../../core/i18n/translate.js';
import { readsRemovedOf } from '../../results/published/results.js';
import type { Kin } from './pedigree.js';

/** Where such a relative has no call, the genotype may now be unknown. */
export function removedReadsWarnings(family: Kin[]): Message[] {
  return family.flatMap(({ sample: { name }, result }): Message[] => {
    const removed = result && readsRemovedOf(result);
    return removed ? [{ key: 'disk:removed.relative', params: { name, date: formatDate(removed) } }] : [];
  });
}
