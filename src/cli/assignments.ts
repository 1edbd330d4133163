import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { nearest } from '../core/filter/nearest.js';
import { commaList } from './arguments.js';

type Schema = z.core.JSONSchema.JSONSchema;

const typesOf = (schema: Schema): unknown[] => [schema.type, ...(schema.anyOf ?? []).flatMap(typesOf)];

function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The server says what it expected.
    return text;
  }
}

/** By the field's own type, so that the name `007` stays text and the depth `30` becomes a number. */
function valueOf(text: string, schema: Schema): unknown {
  const types = typesOf(schema);
  if (text === '' && types.includes('null')) return null;
  if (types.includes('string')) return text;
  if (!types.includes('array') || text.startsWith('[')) return parsedJson(text);
  const items = ([schema, ...(schema.anyOf ?? [])].find((each) => each.items)?.items ?? {}) as Schema;
  // As in a table, semicolons let an item hold a comma.
  const listed = text.includes(';')
    ? text
        .split(';')
        .map((item) => item.trim())
        .filter(Boolean)
    : commaList(text);
  return listed.map((item) => valueOf(item, items));
}

/**
 * `FIELD=VALUE` words as the input of an endpoint. A field that it lacks is an error: the server would ignore it.
 * A list may be given in several words.
 */
export function readAssignments(words: string[], input: z.ZodObject): Record<string, unknown> {
  const { properties = {} } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const known = Object.keys(properties);
  const assigned = new Map<string, unknown>();
  for (const word of words) {
    const [, field, text = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (field === undefined) throw new InputError('cli:assign.malformed', { word });
    if (!known.includes(field))
      throw new InputError('cli:assign.unknown', { field, known: nearest(field, known) ?? known.join(', ') });
    const earlier = assigned.get(field);
    const value = valueOf(text, properties[field] as Schema);
    if (Array.isArray(earlier) && Array.isArray(value)) assigned.set(field, earlier.concat(value));
    else if (earlier === undefined || isDeepStrictEqual(earlier, value)) assigned.set(field, value);
    else throw new InputError('cli:assign.twice', { field });
  }
  return Object.fromEntries(assigned);
}
