import { Box, Button, TablePagination } from '@mui/material';
import type { ReactNode } from 'react';
import { LIMITS } from '../../core/contract/limits.js';
import { formatNumber } from '../../core/format/values.js';
import { useLanguage } from '../app/language.js';
import { ActionButton } from './ActionMenu.js';
import { PAGE_SIZES } from './list-state.js';
import { Note } from './Section.js';
import type { Selection } from './selection.js';

export interface Paging {
  /** From 1. */
  page: number;
  pageSize: number;
  onPage(page: number): void;
  onPageSize(size: number): void;
}

interface TicksProps<Row> {
  selection: Selection<Row>;
  onPage: number;
  /** Of the rows that match, on all pages. */
  count: number;
  allRows?(): Promise<Row[]>;
}

export function Ticks<Row>({ selection, onPage, count, allRows }: TicksProps<Row>): ReactNode {
  const { t } = useLanguage();
  const { ids } = selection;
  if (ids.length === 0) return null;
  return (
    <>
      <Button size="small" onClick={() => selection.untick(ids)}>
        {t('web:ticks.clear')}
      </Button>
      {allRows && count > onPage && count <= LIMITS.batchItems && (
        <ActionButton size="small" run={async () => selection.tick(await allRows())}>
          {t('web:ticks.all', { items: count })}
        </ActionButton>
      )}
      {ids.length > onPage && <Note>{t('web:ticks.elsewhere', { items: ids.length - onPage })}</Note>}
    </>
  );
}

interface Props {
  paging: Paging;
  count: number;
  children?: ReactNode;
}

export function TableFooter({ paging, count, children }: Props): ReactNode {
  const { t, language } = useLanguage();
  const number = (value: number) => formatNumber(value, language);
  const lastPage = Math.max(Math.ceil(count / paging.pageSize), 1);
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', flexWrap: 'wrap', columnGap: 1, flexShrink: 0 }}>
      {children}
      <TablePagination
        component="div"
        sx={{ ml: 'auto', '& .MuiToolbar-root': { minHeight: 40 }, '& p': { my: 0 } }}
        count={count}
        page={Math.min(paging.page, lastPage) - 1}
        rowsPerPage={paging.pageSize}
        rowsPerPageOptions={PAGE_SIZES}
        onPageChange={(_, page) => paging.onPage(page + 1)}
        onRowsPerPageChange={({ target }) => paging.onPageSize(Number(target.value))}
        showFirstButton
        showLastButton
        labelRowsPerPage={t('web:pages.size')}
        labelDisplayedRows={({ from, to }) =>
          t('web:rows', { from: number(from), to: number(to), all: number(count) })
        }
        getItemAriaLabel={(button) => t(`web:pages.${button}`)}
      />
    </Box>
  );
}
