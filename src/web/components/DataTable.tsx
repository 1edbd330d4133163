import { Box, Button, LinearProgress, Link, Typography } from '@mui/material';
import { DataGrid, type DataGridProps, type GridColDef, type GridLocaleText } from '@mui/x-data-grid';
import { enUS, ruRU } from '@mui/x-data-grid/locales';
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { Link as RouterLink } from 'react-router-dom';
import type { Page } from '../../core/contract/common.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { describeError } from '../../core/sdk/errors.js';
import { useHints } from '../app/calls.js';
import { useLanguage } from '../app/language.js';
import { ActionMenu, type Actions } from './ActionMenu.js';
import { PAGE_SIZES, type ListState } from './list-state.js';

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

export interface TableProps<Row extends object> {
  label: string;
  columns: Column<NoInfer<Row>>[];
  query: UseQueryResult<Page<Row>>;
  /** Without it, the query holds every row, and the table pages them itself. */
  list?: ListState;
  /** What to do next when there is nothing to show. */
  empty: string;
  idOf?(row: Row): string | number;
  actions?(row: Row): Actions;
  selection?: [ids: number[], set: (ids: number[]) => void];
  /** Rows grow to hold their text. */
  wraps?: boolean;
  grid?: Partial<DataGridProps<Row>>;
}

const WRAPPING = {
  getRowHeight: () => 'auto' as const,
  sx: { '& .MuiDataGrid-cell': { py: 0.5, display: 'flex', alignItems: 'center' } },
};
const GRID_TEXTS = { ru: ruRU, en: enUS };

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

function serverPaging(
  { ordering, page, page_size: pageSize, set }: ListState,
  count: number,
): Partial<DataGridProps> {
  const [first] = ordering?.split(',') ?? [];
  return {
    ...{ paginationMode: 'server', sortingMode: 'server', rowCount: count },
    paginationModel: { page: page - 1, pageSize },
    onPaginationModelChange: (next) =>
      set({
        page: next.page > 0 ? next.page + 1 : undefined,
        ...(next.pageSize !== pageSize && { page_size: next.pageSize }),
      }),
    sortModel: first
      ? [{ field: first.replace(/^-/, ''), sort: first.startsWith('-') ? 'desc' : 'asc' }]
      : [],
    onSortModelChange: ([sort]) =>
      set({ ordering: sort && `${sort.sort === 'desc' ? '-' : ''}${sort.field}` }),
  };
}

/** The table of every list. The server pages and sorts; a failed load shows no rows, so none can pass for current. */
export function DataTable<Row extends object>({
  label,
  columns,
  query,
  list,
  empty,
  idOf,
  actions,
  selection,
  wraps,
  grid,
}: TableProps<Row>): ReactNode {
  const { t, language } = useLanguage();
  const hints = useHints();
  const { error, refetch } = query;
  const data = error ? undefined : query.data;
  const gridColumns = useMemo((): GridColDef<Row>[] => {
    const shown = columns.map((column): GridColDef<Row> => {
      const { field, label: headerName, width, sorts = false, isNumber } = column;
      const align = isNumber ? 'right' : 'left';
      return {
        ...{
          field,
          headerName,
          align,
          headerAlign: align,
          sortable: sorts,
          description: hints[field] && `${headerName}. ${hints[field]}`,
        },
        ...(width ? { width } : { flex: 1, minWidth: 140 }),
        renderCell: ({ row }) => cellOf(column, row),
      };
    });
    const menu: GridColDef<Row> = {
      ...{
        field: 'actions',
        headerName: t('web:actions'),
        width: 50,
        align: 'center',
        sortable: false,
        resizable: false,
      },
      renderHeader: () => (
        <Box component="span" sx={{ fontSize: 0 }}>
          {t('web:actions')}
        </Box>
      ),
      renderCell: ({ row }) => (
        <ActionMenu isCompact label={t('web:actions')} actions={actions?.(row) ?? []} />
      ),
    };
    // First, so that it stays in reach however wide the table is.
    return actions ? [menu, ...shown] : shown;
  }, [columns, actions, hints, t]);
  const localeText = useMemo(
    (): Partial<GridLocaleText> => ({
      ...GRID_TEXTS[language].components.MuiDataGrid.defaultProps.localeText,
      paginationDisplayedRows: ({ from, to, count }) =>
        count < 0 ? '' : t('web:rows', { from, to, all: count }),
    }),
    [language, t],
  );
  const isLoading = query.isPending || query.isPlaceholderData;
  return (
    <Box sx={{ flex: 1, minHeight: 220, minWidth: 0, position: 'relative' }}>
      <Box sx={{ position: 'absolute', inset: 0 }}>
        <DataGrid<Row>
          {...{
            'aria-label': label,
            columns: gridColumns,
            rows: data?.results,
            getRowId: idOf,
            loading: query.isPending,
            localeText,
          }}
          {...{
            rowHeight: 34,
            columnHeaderHeight: 38,
            pageSizeOptions: PAGE_SIZES,
            slots: { noRowsOverlay: Nothing },
          }}
          {...{ disableColumnMenu: true, disableColumnFilter: true, disableRowSelectionOnClick: true }}
          {...((list && serverPaging(list, data?.count ?? (error ? 0 : -1))) as object)}
          {...(selection && {
            checkboxSelection: true,
            disableRowSelectionExcludeModel: true,
            rowSelectionModel: { type: 'include', ids: new Set(selection[0]) },
            onRowSelectionModelChange: ({ ids }) => selection[1]([...ids] as number[]),
          })}
          {...(wraps && WRAPPING)}
          {...grid}
        />
      </Box>
      {query.isPlaceholderData && (
        <LinearProgress aria-label={t('web:loading')} sx={{ top: 38, height: 2 }} />
      )}
      {!isLoading && !data?.results.length && (
        <Box
          role={error ? 'alert' : 'status'}
          sx={{
            position: 'absolute',
            inset: '40px 0 60px',
            display: 'grid',
            placeContent: 'center',
            justifyItems: 'center',
            gap: 1,
            px: 4,
          }}
        >
          <Typography align="center" sx={{ color: error ? 'error.main' : 'text.secondary', maxWidth: 640 }}>
            {error ? describeError(error, language) : list?.text('search') ? t('web:nothingFound') : empty}
          </Typography>
          {error && <Button onClick={() => void refetch()}>{t('web:retry')}</Button>}
        </Box>
      )}
    </Box>
  );
}

const Nothing = () => null;
