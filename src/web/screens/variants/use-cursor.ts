import { useGridApiRef } from '@mui/x-data-grid';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Page } from '../../../core/contract/common.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { ListState } from '../../components/list-state.js';
import { lastPlace, rememberPlace } from './last-place.js';

interface Cursor {
  grid: ReturnType<typeof useGridApiRef>;
  current: VariantRow | undefined;
  point(row: VariantRow | undefined): void;
  /** Also across pages. It never passes over a row. */
  step(by: 1 | -1): void;
}

/** The row that the review keys act on. */
export function useCursor(
  sampleId: number,
  query: UseQueryResult<Page<VariantRow>>,
  list: ListState,
): Cursor {
  const grid = useGridApiRef();
  const [id, setId] = useState(() => lastPlace(sampleId).variantId);
  const found = query.error || query.isPlaceholderData ? undefined : query.data;
  const rows = found?.results ?? [];
  const current = rows.find((row) => row.id === id);
  const view = [list.text('filter'), list.ordering, list.page, list.page_size].join('\n');
  // A decision may take the row out of the filter. The next one then stands where it stood.
  const stood = useRef<{ view: string; at: number }>(undefined);
  /** The end of the page that a step has turned to. */
  const arriving = useRef<0 | -1>(undefined);

  function point(row: VariantRow | undefined): void {
    if (!row) return;
    setId(row.id);
    stood.current = { view, at: rows.indexOf(row) };
    rememberPlace(sampleId, { variantId: row.id });
  }

  function reveal(row: VariantRow | undefined): void {
    if (!row) return;
    point(row);
    grid.current?.scrollToIndexes({ rowIndex: rows.indexOf(row) });
    grid.current?.setCellFocus(row.id, 'in_report');
  }

  const hasRows = rows.length > 0;
  const isFirstLoad = useRef(true);
  const arrive = useEffectEvent(() => {
    if (arriving.current !== undefined) reveal(rows.at(arriving.current));
    else if (isFirstLoad.current) reveal(current);
    arriving.current = undefined;
    isFirstLoad.current = false;
  });
  useEffect(() => {
    if (!hasRows) return undefined;
    // The grid lays its rows out first.
    const frame = requestAnimationFrame(() => arrive());
    return () => cancelAnimationFrame(frame);
  }, [hasRows, view]);

  function target(by: 1 | -1): number {
    if (current) return rows.indexOf(current) + by;
    if (stood.current?.view !== view) return 0;
    return by > 0 ? stood.current.at : stood.current.at - 1;
  }

  function step(by: 1 | -1): void {
    if (!found || arriving.current !== undefined) return;
    const row = rows[target(by)];
    if (row) return reveal(row);
    const hasPage = by > 0 ? list.page * list.page_size < found.count : list.page > 1;
    if (!hasPage) return;
    arriving.current = by > 0 ? 0 : -1;
    list.set({ page: list.page + by });
  }

  return { grid, current, point, step };
}
