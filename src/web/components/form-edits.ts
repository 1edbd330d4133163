// An edit form sends what the person changed, and in `was` what they saw there.
import { z } from 'zod';
import { isSameValue, wasOf } from '../../core/contract/edits.js';
import { keyOf, type Field, type Values } from './fields.js';

export function isEdit(schema: z.ZodType): schema is z.ZodObject<Record<string, z.ZodType>> {
  return schema instanceof z.ZodObject && 'was' in schema.shape;
}

/** `whole` is the input that all the fields make. Undefined if nothing differs from `seen`. */
export function editsOf(
  { shape }: z.ZodObject<Record<string, z.ZodType>>,
  fields: Field[],
  whole: Values,
  seen: Values,
): Values | undefined {
  const keys = Object.keys(whole).filter((key) => key in shape);
  const changed = keys.filter((key) => !isSameValue(whole[key], seen[key]));
  const fieldOf = (key: string) => fields.find((field) => keyOf(field) === key);
  if (changed.every((key) => fieldOf(key)?.isReason)) return undefined;
  const edits: Values = {};
  for (const key of keys) {
    const absent = shape[key]?.safeParse(undefined);
    // Leaving out a field that is required, or has a default, would not leave it alone.
    const isNeeded = !absent?.success || absent.data !== undefined;
    const follows = fieldOf(key)?.sentWith?.some((other) => changed.includes(other));
    // An emptied number or choice is null: the schema then clears it, or says that it is required.
    if (changed.includes(key)) edits[key] = whole[key] ?? (fieldOf(key)?.optional ? undefined : null);
    else if (isNeeded || follows) edits[key] = whole[key];
  }
  return { ...edits, was: wasOf(seen, edits) };
}
