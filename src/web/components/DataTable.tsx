import { Box, Button, LinearProgress, Typography } from '@mui/material';
import { DataGrid, useGridApiRef, type DataGridProps, type GridSortModel } from '@mui/x-data-grid';
import { enUS, ruRU } from '@mui/x-data-grid/locales';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Page } from '../../core/contract/common.js';
import { describeError } from '../../core/sdk/errors.js';
import { useHints } from '../app/calls.js';
import { useLanguage } from '../app/language.js';
import type { Actions } from './ActionMenu.js';
import { actionsColumn, gridColumn, SORT_ARROW_WIDTH, type Column } from './grid-columns.js';
import { PAGE_SIZES, USUAL_PAGE_SIZE, type ListState } from './list-state.js';
import type { Selection } from './selection.js';
import { TableFooter, Ticks, type Paging } from './TableFooter.js';

export type { Column };

export interface TableProps<Row extends object> {
  label: string;
  columns: Column<NoInfer<Row>>[];
  query: UseQueryResult<Page<Row>>;
  /** The page and the order, in the address. Without it, as in a dialog, the query holds every row. */
  list?: ListState;
  /** The query holds every row, and the table pages and sorts them itself. */
  isWhole?: boolean;
  /** What to do next when there is nothing to show. */
  empty: string;
  idOf?(row: Row): string | number;
  actions?(row: Row): Actions;
  /** For rows that have an `id`. */
  selection?: Selection<Row>;
  /** The matching rows of every page, so that they can all be ticked. */
  all?(): Promise<Page<Row>>;
  /** Rows grow to hold their text. */
  wraps?: boolean;
  grid?: Partial<DataGridProps<Row>>;
}

const GRID_TEXTS = { ru: ruRU, en: enUS };
const NO_ROWS: never[] = [];
const SLOTS = { noRowsOverlay: () => null };
/** The grid turns pages by itself when its order or its count changes, so it is told of only the one that it shows. */
const ONE_PAGE = { page: 0, pageSize: Math.max(...PAGE_SIZES) };
const HEADINGS = {
  '& .MuiDataGrid-columnHeaderTitle': { whiteSpace: 'normal', lineHeight: 1.15 },
  '& .MuiDataGrid-columnHeaderTitleContainer': { gap: 0 },
  '& .MuiDataGrid-sortButton': { p: 0, width: SORT_ARROW_WIDTH },
};
const WRAPPING = { ...HEADINGS, '& .MuiDataGrid-cell': { py: 0.5, display: 'flex', alignItems: 'center' } };
const growingRow = () => 'auto' as const;

function usePaging(list: ListState | undefined): Paging {
  const [own, setOwn] = useState({ page: 1, pageSize: USUAL_PAGE_SIZE });
  if (!list)
    return {
      ...own,
      onPage: (page) => setOwn({ ...own, page }),
      onPageSize: (pageSize) => setOwn({ page: 1, pageSize }),
    };
  return {
    page: list.page,
    pageSize: list.page_size,
    onPage: (page) => list.set({ page: page > 1 ? page : undefined }),
    onPageSize: (size) => list.set({ page_size: size }),
  };
}

/** The grid would drop an order by a column that it does not show, so it is not told of one. */
function useSortModel(ordering: string | undefined, columns: { field: string }[]): GridSortModel {
  const [first = ''] = ordering?.split(',') ?? [];
  const field = first.replace(/^-/, '');
  const isShown = columns.some((column) => column.field === field);
  return useMemo(
    () => (isShown ? [{ field, sort: first.startsWith('-') ? 'desc' : 'asc' }] : []),
    [first, field, isShown],
  );
}

const numericId = (row: object) => (row as { id: number }).id;

/** The grid is told only of the ticks on its page, and changes no others. */
function tickProps<Row extends object>(selection: Selection<Row>, rows: Row[]) {
  const all = new Set(selection.ids);
  return {
    checkboxSelection: true,
    keepNonExistentRowsSelected: true,
    disableRowSelectionExcludeModel: true,
    rowSelectionModel: { type: 'include', ids: new Set(rows.map(numericId).filter((id) => all.has(id))) },
    onRowSelectionModelChange({ ids }) {
      selection.untick(rows.map(numericId).filter((id) => !ids.has(id)));
      selection.tick(rows.filter((row) => ids.has(numericId(row))));
    },
  } satisfies Partial<DataGridProps>;
}

/** The arrows move among the cells, and Enter follows a cell's link or opens its menu. */
function pressInCell(event: KeyboardEvent): void {
  const { target } = event;
  if (event.key !== 'Enter' || !(target instanceof HTMLElement) || target.role !== 'gridcell') return;
  const control = target.querySelector<HTMLElement>('a, button');
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  control.click();
}

/** The table of every list. The server pages and sorts; a failed load shows no rows, so none can pass for current. */
export function DataTable<Row extends object>(props: TableProps<Row>): ReactNode {
  const { label, columns, query, list, empty, idOf, actions, selection, all, wraps, grid } = props;
  const { t, language } = useLanguage();
  const hints = useHints();
  const { error, refetch } = query;
  const data = error ? undefined : query.data;
  const rows = data?.results ?? NO_ROWS;
  const count = data?.count ?? 0;
  const isLoading = query.isPending || query.isPlaceholderData;
  const gridColumns = useMemo(() => {
    const shown = columns.map((column) => gridColumn(column, hints[column.field]));
    // First, so that it stays in reach however wide the table is.
    return actions ? [actionsColumn(t('web:actions'), actions), ...shown] : shown;
  }, [columns, actions, hints, t]);

  const paging = usePaging(list);
  const { page, pageSize } = paging;
  const lastPage = Math.max(Math.ceil(count / pageSize), 1);
  const ownPage = useMemo(
    () => ({ page: Math.min(page, lastPage) - 1, pageSize }),
    [page, lastPage, pageSize],
  );
  // The rows of the last page may have been deleted, or the link may be old.
  const isPastEnd = data !== undefined && !isLoading && !query.isFetching && page > lastPage;
  const goToLastPage = useEffectEvent(() => list?.set({ page: lastPage }, { replace: true }));
  useEffect(() => {
    if (isPastEnd) goToLastPage();
  }, [isPastEnd]);

  const ownRef = useGridApiRef();
  const apiRef = grid?.apiRef ?? ownRef;
  const ordering = list?.ordering;
  useEffect(() => apiRef.current?.scroll({ top: 0 }), [apiRef, page, ordering]);
  const sortModel = useSortModel(ordering, columns);
  const isWhole = props.isWhole ?? !list;
  const serverProps = { paginationMode: 'server', sortingMode: 'server', rowCount: rows.length } as const;
  const orderProps = list && {
    sortModel,
    onSortModelChange: ([sort]: GridSortModel) =>
      list.set({ ordering: sort && `${sort.sort === 'desc' ? '-' : ''}${sort.field}` }),
  };
  const ticks = selection && tickProps(selection, rows);

  return (
    <Box
      data-table={label}
      sx={{ flex: 1, minHeight: 220, minWidth: 0, display: 'flex', flexDirection: 'column' }}
    >
      <Box sx={{ flex: 1, position: 'relative' }}>
        <Box sx={{ position: 'absolute', inset: 0 }} onKeyDown={pressInCell}>
          <DataGrid<Row>
            apiRef={apiRef}
            aria-label={label}
            columns={gridColumns}
            rows={rows}
            getRowId={idOf}
            loading={query.isPending}
            localeText={GRID_TEXTS[language].components.MuiDataGrid.defaultProps.localeText}
            rowHeight={34}
            getRowHeight={wraps ? growingRow : undefined}
            columnHeaderHeight={38}
            sx={wraps ? WRAPPING : HEADINGS}
            slots={SLOTS}
            paginationModel={isWhole ? ownPage : ONE_PAGE}
            hideFooter
            disableColumnMenu
            disableColumnFilter
            disableRowSelectionOnClick
            {...(!isWhole && serverProps)}
            {...orderProps}
            {...ticks}
            {...grid}
          />
        </Box>
        {query.isPlaceholderData && (
          <LinearProgress aria-label={t('web:loading')} sx={{ top: 38, height: 2 }} />
        )}
        {!isLoading && count === 0 && (
          <Box
            role={error ? 'alert' : 'status'}
            sx={{
              position: 'absolute',
              inset: '40px 0 16px',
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
      <TableFooter paging={paging} count={count}>
        {selection && (
          <Ticks
            selection={selection}
            onPage={ticks?.rowSelectionModel.ids.size ?? 0}
            count={count}
            allRows={all && (async () => (await all()).results)}
          />
        )}
      </TableFooter>
    </Box>
  );
}
