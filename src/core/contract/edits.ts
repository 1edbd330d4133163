// An edit sends the fields that changed, and in `was` what its author saw in them.
import { z } from 'zod';

/** Part of every edit's input. A field that it leaves out is written whatever it holds. */
export const wasField = { was: z.record(z.string(), z.unknown()).optional() };
export type Was = z.output<typeof wasField.was>;

/** The `code` of the refusal. Its `details.conflicts` lists the fields, and nothing of the edit has been saved. */
export const EDIT_CONFLICT = 'core:edit.conflict';

/** To save `yours` all the same, repeat the edit with `theirs` in `was`. */
export interface Conflict {
  field: string;
  theirs: unknown;
  yours: unknown;
}

/** An empty text, an empty list and null are all nothing, and the order of an object's keys is no difference. */
function comparable(value: unknown): unknown {
  if (value === undefined || value === '') return null;
  if (Array.isArray(value)) return value.length > 0 ? value.map(comparable) : null;
  if (typeof value !== 'object' || value === null) return value;
  return Object.entries(value)
    .map(([key, inner]) => [key, comparable(inner)] as const)
    .filter(([, inner]) => inner !== null)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

export function isSameValue(one: unknown, other: unknown): boolean {
  return JSON.stringify(comparable(one)) === JSON.stringify(comparable(other));
}

/** The `was` of these edits, from the object as it was read. */
export function wasOf(seen: object, edits: object): NonNullable<Was> {
  const fields = Object.entries(edits).flatMap(([field, value]) => (value === undefined ? [] : field));
  return Object.fromEntries(fields.map((field) => [field, Reflect.get(seen, field) ?? null]));
}

/**
 * A list whose order means nothing, such as who may see a project. What the author added and removed is applied to the
 * list as it is now, so a stale form brings back nothing that a colleague took out. With no `was`, it is `yours`.
 */
export function mergeSet<Item>(current: Item[], yours: Item[], was: unknown): Item[] {
  if (was === undefined) return [...new Set(yours)];
  const seen = new Set<unknown>(Array.isArray(was) ? was : []);
  const wanted = new Set(yours);
  const kept = current.filter((item) => wanted.has(item) || !seen.has(item));
  const added = yours.filter((item) => !seen.has(item));
  return [...new Set([...kept, ...added])];
}

/** The fields that somebody else has changed since the author saw them, other than to the same value. */
export function findConflicts(current: object, edits: object, was: Was = {}): Conflict[] {
  return Object.entries(edits).flatMap(([field, yours]: [string, unknown]) => {
    if (yours === undefined || !Object.hasOwn(was, field)) return [];
    const theirs: unknown = Reflect.get(current, field) ?? null;
    return isSameValue(theirs, was[field]) || isSameValue(theirs, yours) ? [] : { field, theirs, yours };
  });
}
