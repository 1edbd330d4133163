import { Text } from 'ink';
import inkTable from 'ink-table';
import type { ComponentType, PropsWithChildren, ReactNode } from 'react';
import { plainText } from '../../core/format/plain-text.js';
import { fit, widthOf } from '../text.js';

export interface GridColumn<Row> {
  label: string;
  text(row: Row): string;
  /** Longer texts are cut. */
  maxWidth?: number;
  isNumeric?: boolean;
}

type Part = ComponentType<PropsWithChildren>;
type TableProps = {
  data: Record<string, string>[];
  padding: number;
  header: Part;
  cell: Part;
  skeleton: Part;
};

/** ink-table is CommonJS, so its default export may arrive wrapped once more. */
const Table = ((inkTable as { default?: unknown }).default ?? inkTable) as ComponentType<TableProps>;

/** ink-table tells a cell nothing of its row, so the selected row ends in this. */
const SELECTED = '\uE000';
const DEFAULT_MAX_WIDTH = 40;

/** Drops ink-table's padding, which counts characters and not cells: one space before our text, and all after its line end. */
const ownText = (children: ReactNode) => String(children).slice(1).split('\n')[0] ?? '';

function Header({ children }: PropsWithChildren): ReactNode {
  return <Text bold>{ownText(children)}</Text>;
}

function Cell({ children }: PropsWithChildren): ReactNode {
  const text = ownText(children);
  return <Text inverse={text.endsWith(SELECTED)}>{text.replace(SELECTED, '')}</Text>;
}

const NoRules = () => null;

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
    const texts = rows.map((row) => (row ? plainText(column.text(row)).replaceAll(SELECTED, '') : '…'));
    const natural = Math.max(widthOf(column.label), ...texts.map((text) => widthOf(text)));
    const columnWidth = Math.min(natural, column.maxWidth ?? DEFAULT_MAX_WIDTH, room - 2);
    // A number that is cut would read as another number.
    if (columnWidth < Math.min(natural, column.isNumeric ? natural : 8)) room = 0;
    if (room === 0) return [];
    room -= columnWidth + 2;
    const cell = (text: string) => ` ${fit(text, columnWidth, column.isNumeric)} `;
    return { heading: cell(column.label), cells: texts.map(cell) };
  });
  // A line is one cell: laying out a box for each of several hundred cells took most of a key press.
  const headings = ` ${shown.map(({ heading }) => heading).join('')}\n`;
  const data = rows.map((_, index) => {
    const line = shown.map(({ cells }) => cells[index]).join('');
    return { [headings]: index === selected ? `›${line}${SELECTED}\n` : ` ${line}\n` };
  });
  return <Table data={data} padding={1} header={Header} cell={Cell} skeleton={NoRules} />;
}
