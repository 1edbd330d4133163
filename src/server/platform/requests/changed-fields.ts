import { isSameValue, type Was } from '../../../core/contract/edits.js';
import { requireNoConflict } from './conflicts.js';

/**
 * The part of an edit that is to be written, or else a conflict. A field that its author left as they saw it is no
 * change. Call it in the transaction that writes, with `current` read under the row's lock.
 */
export function changedFields<Edits extends object>(current: object, edits: Edits, was: Was): Partial<Edits> {
  const touched = Object.entries(edits).filter(
    ([field, value]) =>
      value !== undefined && !(was && Object.hasOwn(was, field) && isSameValue(value, was[field])),
  );
  requireNoConflict(current, Object.fromEntries(touched), was);
  const changed = touched.filter(([field, value]) => !isSameValue(value, Reflect.get(current, field)));
  return Object.fromEntries(changed) as Partial<Edits>;
}
