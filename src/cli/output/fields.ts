import { EMPTY_VALUE, formatBytes, formatDateTime, formatRoubles } from '../../core/format/values.js';
import { type Language, type MessageKey } from '../../core/i18n/translate.js';
import type { Context } from '../context.js';
import { cellOf, type TableColumn } from './table.js';

/** A key of the row, or a key with the way to its value. With `words`, a person reads the text `<words><value>`. */
export type Field<Row> =
  | (keyof Row & string)
  | {
      key: string;
      value?(row: Row): unknown;
      words?: MessageKey | ((row: Row) => MessageKey);
      label?: string;
    };

/** How a person reads the fields that the API names alike everywhere. */
const FORMATS: [RegExp, (value: never, language: Language) => string][] = [
  [/^(created|updated|date|expires|signed)$/, formatDateTime],
  [/^(size|(client|total_files|upload|alignment|result)_size)$/, formatBytes],
  [/^(price|amount|balance)$/, formatRoubles],
];
const NUMERIC = /^(id|lane|size|price|amount|balance|discount|version|line|regions|bases)$|_(size|count|id)$/;

/** Columns whose headings are `cli:field.<key>`. */
export function fields<Row>({ t, language }: Context, specs: Field<Row>[]): TableColumn<Row>[] {
  return specs.map((spec) => {
    const field = typeof spec === 'string' ? { key: spec } : spec;
    const { key, words, label } = field;
    const value = (row: Row) => cellOf(field.value ? field.value(row) : row[key as keyof Row]);
    const format = FORMATS.find(([keys]) => keys.test(key))?.[1];
    const text = (row: Row) => {
      const cell = value(row);
      if (cell === null || cell === '') return EMPTY_VALUE;
      if (words) return t(`${typeof words === 'string' ? words : words(row)}${cell}`);
      if (typeof cell === 'boolean') return t(cell ? 'core:yes' : 'core:no');
      return format?.(cell as never, language) ?? String(cell);
    };
    return { key, label: label ?? t(`cli:field.${key}`), value, text, isNumeric: NUMERIC.test(key) };
  });
}
