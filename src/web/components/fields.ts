// What a form's fields are, and how what was typed becomes a call's input.
import { formatDate, parseNumber, isoDate } from '../../core/format/values.js';
import type { AttachmentKind } from '../../core/contract/files.js';
import type { MessageKey } from '../../core/i18n/translate.js';
import { client } from '../app/client.js';
import { t } from '../app/language.js';

export interface Option {
  value: string | number;
  label: string;
  /** Other names by which it may be typed or pasted. */
  aliases?: string[];
}

export type Values = Record<string, unknown>;

export interface Field {
  /** The input's key. Dots lead into an object. */
  name: string;
  label: string;
  /** `words` is a list typed with commas or spaces; `tags` a choice that also takes new values. */
  type?:
    | 'email'
    | 'password'
    | 'date'
    | 'multiline'
    | 'number'
    | 'words'
    | 'one'
    | 'some'
    | 'tags'
    | 'switch'
    | 'file'
    | 'heading';
  options?: Option[] | ((typed: string) => Promise<Option[]>);
  /** The options come from a search for what is typed. */
  isSearched?: boolean;
  /** Left empty, it is sent as null. */
  nullable?: boolean;
  /** Left empty, it is not sent. */
  optional?: boolean;
  /** Left empty, this is sent. */
  whenEmpty?: number;
  /** For a file: it is attached, and its id is sent. With none, the `File` itself is the value. */
  kind?: AttachmentKind;
  accept?: string;
  autoComplete?: string;
  help?: string;
  isWide?: boolean;
  isShown?(values: Values): boolean;
  /** In an edit, it is sent unchanged when one of these fields changes. */
  sentWith?: string[];
  /** It says why the others change, and is no edit by itself. */
  isReason?: boolean;
}

/** Options whose labels are the texts `<prefix>.<value>`. */
export const optionsOf = (values: readonly (string | number)[], prefix: MessageKey): Option[] =>
  values.map((value) => ({ value, label: t(`${prefix}.${value}`) }));

export const named = (items: { id: number; name: string }[]): Option[] =>
  items.map(({ id, name }) => ({ value: id, label: name }));

/** The input's key that a field fills, or is a part of. */
export const keyOf = ({ name }: Field): string => name.replace(/\..*/, '');

export const shownFields = (fields: Field[], values: Values): Field[] =>
  fields.filter(({ isShown }) => isShown?.(values) ?? true);

/** For a form's `restore`. A conflict names a colleague's file by its id alone. */
export const restoreFile =
  (...keys: string[]) =>
  (key: string, theirs: unknown): object | undefined =>
    keys.includes(key) && typeof theirs === 'number'
      ? { [key]: { id: theirs, name: t('web:conflict.newFile') } }
      : undefined;

const valueAt = (object: object, name: string): unknown =>
  name.split('.').reduce<unknown>((inner, key) => (inner as Values | null | undefined)?.[key], object);

export function initialValues(fields: Field[], initial: object): Values {
  return Object.fromEntries(
    fields.map(({ name, type }) => {
      const value = valueAt(initial, name);
      if (type === 'date' && typeof value === 'string') return [name, formatDate(value)];
      if (type === 'switch') return [name, Boolean(value)];
      if (type === 'some' || type === 'tags') return [name, value ?? []];
      return [name, type === 'words' && Array.isArray(value) ? value.join(', ') : (value ?? '')];
    }),
  );
}

function inputValue({ type, nullable, optional, whenEmpty }: Field, typed: unknown): unknown {
  const value = typeof typed === 'string' ? typed.trim() : typed;
  // A file that is there already is an attachment, which is sent as its id.
  if (type === 'file' && typeof value === 'object' && value && 'id' in value) return value.id;
  if (type === 'words')
    return String(value)
      .split(/[\s,;]+/)
      .filter(Boolean);
  if (value === '' && whenEmpty !== undefined) return whenEmpty;
  if (value === '')
    return nullable ? null : optional || /^(number|one|file|date)$/.test(type ?? '') ? undefined : '';
  // Typed as text, since a browser's own date field follows the system's order of day and month.
  if (type === 'date') return isoDate(String(value));
  if (type !== 'number' || typeof value !== 'string') return value;
  // What is no number stays text, for the schema to refuse.
  return parseNumber(value, client.language) ?? value;
}

export function inputFrom(fields: Field[], values: Values): Values {
  const input: Values = {};
  for (const field of fields.filter(({ type }) => type !== 'heading')) {
    const path = field.name.split('.');
    const holder = path.slice(0, -1).reduce((outer, key) => (outer[key] ??= {}) as Values, input);
    holder[path.at(-1) ?? ''] = inputValue(field, values[field.name]);
  }
  return input;
}
