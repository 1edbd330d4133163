// A table's columns, and what the grid makes of them.
import { Box, Link } from '@mui/material';
import type { GridColDef } from '@mui/x-data-grid';
import type { ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { theme } from '../app/theme.js';
import { ActionMenu, type Actions } from './ActionMenu.js';

export interface Column<Row> {
  field: string;
  label: string;
  /** Without it, the column shares the room that is left. */
  width?: number;
  /** The server can sort by it. */
  sorts?: boolean;
  isNumber?: boolean;
  /** Without it, the row's own value. Nothing shows as a dash. */
  show?(row: Row): ReactNode;
  /** Makes the cell a link. */
  to?(row: Row): string | false | null;
}

const CELL_PADDING = 22;
export const SORT_ARROW_WIDTH = 16;
const HEADING_FONT = `500 13px ${theme.typography.fontFamily}`;
const ruler = document.createElement('canvas').getContext('2d');

/** The least width at which a heading fits on two lines, with the arrow of its order beside it. */
function headingWidth({ label, sorts }: Pick<Column<object>, 'label' | 'sorts'>): number {
  if (!ruler) return 0;
  ruler.font = HEADING_FONT;
  const words = label.split(' ');
  const widthOf = (line: string[]) => ruler.measureText(line.join(' ')).width;
  const narrowest = Math.min(
    ...words.map((_, at) => Math.max(widthOf(words.slice(0, at)), widthOf(words.slice(at)))),
  );
  return Math.ceil(narrowest) + CELL_PADDING + (sorts ? SORT_ARROW_WIDTH : 0);
}

function cellOf<Row extends object>({ field, show, to }: Column<Row>, row: Row): ReactNode {
  const shown = show ? show(row) : (row as Record<string, ReactNode>)[field];
  if (shown == null || shown === '' || shown === false) return EMPTY_VALUE;
  const title = typeof shown === 'string' ? shown : undefined;
  const path = to?.(row);
  if (!path) return title ? <span title={title}>{shown}</span> : shown;
  return (
    <Link component={RouterLink} to={path} title={title}>
      {shown}
    </Link>
  );
}

export function gridColumn<Row extends object>(column: Column<Row>, hint?: string): GridColDef<Row> {
  const { field, label, width, sorts = false, isNumber } = column;
  const align = isNumber ? 'right' : 'left';
  const least = headingWidth(column);
  return {
    field,
    headerName: label,
    align,
    headerAlign: align,
    sortable: sorts,
    description: hint && `${label}. ${hint}`,
    ...(width ? { width: Math.max(width, least) } : { flex: 1, minWidth: Math.max(140, least) }),
    renderCell: ({ row }) => cellOf(column, row),
  };
}

export function actionsColumn<Row extends object>(
  label: string,
  actions: (row: Row) => Actions,
): GridColDef<Row> {
  return {
    field: 'actions',
    headerName: label,
    width: 50,
    align: 'center',
    sortable: false,
    resizable: false,
    renderHeader: () => (
      <Box component="span" sx={{ fontSize: 0 }}>
        {label}
      </Box>
    ),
    renderCell: ({ row }) => <ActionMenu isCompact label={label} actions={actions(row)} />,
  };
}
