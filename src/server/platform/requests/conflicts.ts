import { EDIT_CONFLICT, findConflicts, type Was } from '../../../core/contract/edits.js';
import { EMPTY_VALUE } from '../../../core/format/values.js';
import { shorten } from '../../../core/sdk/errors.js';
import { HttpError } from '../errors.js';

function quoted(value: unknown): string {
  if (value === null || value === '') return EMPTY_VALUE;
  return shorten(typeof value === 'string' ? value : JSON.stringify(value));
}

/** Call it in the transaction that writes, with `current` read under the row's lock and named as the input names it. */
export function requireNoConflict(current: object, edits: object, was: Was): void {
  const conflicts = findConflicts(current, edits, was);
  const [first] = conflicts;
  if (!first) return;
  const params = { field: first.field, theirs: quoted(first.theirs), yours: quoted(first.yours) };
  throw new HttpError(409, EDIT_CONFLICT, params, { conflicts });
}
