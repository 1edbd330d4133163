import { Box, Button, Typography } from '@mui/material';
import {
  DataGrid,
  type GridColDef,
  type GridColumnVisibilityModel,
  type GridLocaleText,
} from '@mui/x-data-grid';
import { enUS, ruRU } from '@mui/x-data-grid/locales';
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import type { Page } from '../../core/contract/common.js';
import { describeError } from '../../core/sdk/errors.js';
import { useLanguage } from '../app/language.js';
import { PAGE_SIZES, type ListState } from './list-state.js';

export type TableColumn<Row extends object> = GridColDef<Row>;

interface Props<Row extends object> {
  label: string;
  columns: TableColumn<Row>[];
  query: UseQueryResult<Page<Row>>;
  list: ListState;
  /** What to do next when there is nothing to show. */
  empty: string;
  hidden?: GridColumnVisibilityModel;
  onHiddenChange?(hidden: GridColumnVisibilityModel): void;
}

const GRID_TEXTS = { ru: ruRU, en: enUS };

function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box
      sx={{ height: '100%', display: 'grid', placeContent: 'center', justifyItems: 'center', gap: 1, p: 2 }}
    >
      {children}
    </Box>
  );
}

/** The table of every list. The server pages and sorts; a failed load shows no rows, so none can pass for current. */
export function DataTable<Row extends { id: number | string }>({
  label,
  columns,
  query,
  list,
  empty,
  hidden,
  onHiddenChange,
}: Props<Row>): ReactNode {
  const { t, language } = useLanguage();
  const { ordering, page, page_size: pageSize } = list;
  const { error, refetch } = query;
  const data = error ? undefined : query.data;
  const sortModel = useMemo(
    () =>
      ordering
        ? [{ field: ordering.replace(/^-/, ''), sort: ordering.startsWith('-') ? 'desc' : 'asc' } as const]
        : [],
    [ordering],
  );
  const paginationModel = useMemo(() => ({ page: page - 1, pageSize }), [page, pageSize]);
  const localeText = useMemo(
    (): Partial<GridLocaleText> => ({
      ...GRID_TEXTS[language].components.MuiDataGrid.defaultProps.localeText,
      paginationDisplayedRows: ({ from, to, count }) =>
        count < 0 ? '' : t('web:rows', { from, to, all: count }),
    }),
    [language, t],
  );
  const slots = useMemo(
    () => ({
      noRowsOverlay: () => (
        <Notice>
          <Typography sx={{ color: error ? 'error.main' : 'text.secondary' }}>
            {error ? describeError(error, language) : empty}
          </Typography>
          {error && <Button onClick={() => void refetch()}>{t('web:retry')}</Button>}
        </Notice>
      ),
    }),
    [error, empty, language, refetch, t],
  );
  return (
    <Box sx={{ flex: 1, minHeight: 200 }}>
      <DataGrid
        aria-label={label}
        columns={columns}
        rows={data?.results}
        rowCount={data?.count ?? (error ? 0 : -1)}
        loading={query.isLoading || query.isPlaceholderData}
        rowHeight={34}
        columnHeaderHeight={38}
        paginationMode="server"
        paginationModel={paginationModel}
        pageSizeOptions={PAGE_SIZES}
        onPaginationModelChange={(next) =>
          list.set({
            page: next.page > 0 ? next.page + 1 : undefined,
            ...(next.pageSize !== pageSize && { page_size: next.pageSize }),
          })
        }
        sortingMode="server"
        sortModel={sortModel}
        onSortModelChange={([sort]) =>
          list.set({ ordering: sort && `${sort.sort === 'desc' ? '-' : ''}${sort.field}` })
        }
        columnVisibilityModel={hidden}
        onColumnVisibilityModelChange={onHiddenChange}
        disableColumnMenu={!hidden}
        disableColumnFilter
        disableRowSelectionOnClick
        localeText={localeText}
        slots={slots}
      />
    </Box>
  );
}
