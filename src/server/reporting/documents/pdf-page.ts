// What every section of a PDF report is given.
import type { Content, Size } from 'pdfmake/interfaces.js';
import type { Language, Translate } from '../../../core/i18n/translate.js';
import type { ReportContent } from '../drafts/content.js';
import type { DraftLists } from '../drafts/draft-lists.js';
import { LIST_FIELDS, type ListField, type ReportText, type RowOf } from './fields.js';
import { COLOURS, heading, table } from './pdf-parts.js';

export interface Page {
  report: ReportContent;
  text: ReportText;
  lists: DraftLists | null;
  language: Language;
  t: Translate;
}

export const title = ({ t }: Page, field: string): Content => heading(t(`report:field.${field}`));

export const pairs = (rows: RowOf<'details'>[]): [string, string][] =>
  rows.map(({ label, value }) => [label, value]);

export const labelled = (label: string, value: string, color = COLOURS.ink): Content =>
  value ? { text: [{ text: `${label}: `, color: COLOURS.muted }, value], color, margin: [0, 1, 0, 2] } : [];

export function listTable({ text, t }: Page, list: ListField, widths: Size[]): Content {
  const columns: readonly string[] = LIST_FIELDS[list];
  const rows: Record<string, string>[] = text[list];
  if (rows.length === 0) return [];
  return table(
    columns.map((column) => t(`report:field.${column}`)),
    widths,
    rows.map((row) => columns.map((column) => row[column] ?? '')),
  );
}

/** Nothing where the list is empty. */
export const tableSection = (page: Page, list: ListField, widths: Size[]): Content[] =>
  page.text[list].length > 0 ? [title(page, list), listTable(page, list, widths)] : [];

export const bulletSection = (page: Page, field: string, rows: { text: string }[]): Content[] =>
  rows.length > 0 ? [title(page, field), { ul: rows.map(({ text }) => text) }] : [];
