// How values are kept so that libsql and PostgreSQL hold and compare them alike.
export { fold } from '../../../core/format/fold.js';

/** Text that holds JSON of this type. */
export type Json<Value> = string & { readonly holds: Value };

/** A boolean, as 0 or 1. */
export type Bit = 0 | 1;

export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value) as Json<Value>;
export const fromJson = <Value>(text: Json<Value>): Value => JSON.parse(text) as Value;
export const toBit = (value: boolean): Bit => (value ? 1 : 0);

/** For a partial update: the fields that it sets. */
export function definedOnly<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
