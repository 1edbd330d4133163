import { useEffect, useEffectEvent, useState } from 'react';
import type { Page } from '../core/contract/common.js';
import { TIMING } from '../core/contract/limits.js';
import { isTransient } from '../core/sdk/exchange.js';

/** Taller than a screen, so that at most two blocks are ever in view. */
const BLOCK_ROWS = 250;

export type FetchPage<Row> = (
  page: { page: number; page_size: number },
  signal: AbortSignal,
) => Promise<Page<Row>>;

interface Loaded<Row> {
  source: string;
  count: number;
  firstIndex: number;
  rows: Row[];
}

export interface Rows<Row> {
  /** Undefined until the first answer for this `source`. */
  count: number | undefined;
  at(index: number): Row | undefined;
  error: unknown;
  reload(): void;
}

/**
 * Holds only the rows around `first` to `last` of a list of any length. `source` names the list: when it changes,
 * the old rows are gone at once. A lost connection keeps the rows, and is tried again.
 */
export function useRows<Row>(
  fetchPage: FetchPage<Row>,
  view: { source: string; first: number; last: number; isActive: boolean; refreshMs?: number },
): Rows<Row> {
  const { source, isActive, refreshMs } = view;
  const [firstBlock, lastBlock] = [Math.floor(view.first / BLOCK_ROWS), Math.floor(view.last / BLOCK_ROWS)];
  const [loaded, setLoaded] = useState<Loaded<Row>>();
  const [failed, setFailed] = useState<{ source: string; error: unknown }>();
  const [reloads, setReloads] = useState(0);
  const reload = () => setReloads((count) => count + 1);
  const fetchBlock = useEffectEvent((block: number, signal: AbortSignal) =>
    fetchPage({ page: block + 1, page_size: BLOCK_ROWS }, signal),
  );

  useEffect(() => {
    if (!isActive) return undefined;
    const stop = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    Promise.all([...new Set([firstBlock, lastBlock])].map((block) => fetchBlock(block, stop.signal))).then(
      (pages) => {
        if (stop.signal.aborted) return;
        setLoaded({
          source,
          count: pages[0]?.count ?? 0,
          firstIndex: firstBlock * BLOCK_ROWS,
          rows: pages.flatMap((page) => page.results),
        });
        setFailed(undefined);
        if (refreshMs) timer = setTimeout(reload, refreshMs);
      },
      (error: unknown) => {
        if (stop.signal.aborted) return;
        setFailed({ source, error });
        if (isTransient(error)) timer = setTimeout(reload, TIMING.retryDelayMs);
      },
    );
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [source, firstBlock, lastBlock, isActive, refreshMs, reloads]);

  const current = loaded?.source === source ? loaded : undefined;
  return {
    count: current?.count,
    at: (index) => current?.rows[index - current.firstIndex],
    error: failed?.source === source ? failed.error : undefined,
    reload,
  };
}
