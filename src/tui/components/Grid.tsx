import type { ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';
import { fit, widthOf, type Line } from '../text.js';
import { Lines } from './Lines.js';

export interface GridColumn<Row> {
  label: string;
  text(row: Row): string;
  /** Longer texts are cut. */
  maxWidth?: number;
  isNumeric?: boolean;
}

const DEFAULT_MAX_WIDTH = 40;

interface Props<Row> {
  columns: GridColumn<Row>[];
  /** Undefined for a row that is still on its way. */
  rows: (Row | undefined)[];
  selected: number;
  width: number;
}

/** As many columns as fit. The selected row has a marker as well, for a terminal with no colour. */
export function Grid<Row>({ columns, rows, selected, width }: Props<Row>): ReactNode {
  let room = width - 1;
  const shown = columns.flatMap((column) => {
    const texts = rows.map((row) => (row ? plainText(column.text(row)) : '…'));
    const widest = Math.max(0, ...texts.map((text) => widthOf(text)));
    const natural = Math.max(widthOf(column.label), widest);
    const columnWidth = Math.min(natural, column.maxWidth ?? DEFAULT_MAX_WIDTH, room - 2);
    // A number that is cut would read as another number. Its heading may be cut.
    if (columnWidth < Math.min(natural, column.isNumeric ? Math.max(widest, 8) : 8)) room = 0;
    if (room === 0) return [];
    room -= columnWidth + 2;
    const cell = (text: string) => ` ${fit(text, columnWidth, column.isNumeric)} `;
    return { heading: cell(column.label), cells: texts.map(cell) };
  });
  // Whole lines: laying out a box for each of several hundred cells would take most of a key press.
  const headings: Line = [{ text: ` ${shown.map(({ heading }) => heading).join('')}`, bold: true }];
  const lines = rows.map((_, index): Line => {
    const text = shown.map(({ cells }) => cells[index]).join('');
    return index === selected ? [{ text: `›${text}`, inverse: true }] : [` ${text}`];
  });
  return <Lines lines={[headings, ...lines]} />;
}
