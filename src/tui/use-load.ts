import { useContext, useEffect, useEffectEvent, useState } from 'react';
import type { Page } from '../core/contract/common.js';
import { TIMING } from '../core/contract/limits.js';
import { isTransient } from '../core/sdk/exchange.js';
import { ActiveContext, useEnvironment } from './environment.js';

interface Wanted<Data> {
  /** Names the data. When it changes, the old data is gone at once. */
  source?: string;
  /** Names a part of it. When it changes, the old part stays until the new one is there. */
  part?: string;
  /** When to load again, if at all. */
  refreshMs?(data: Data): number | undefined;
}

/** Loads while the screen is shown, and after each change. A lost connection keeps the data, and is tried again. */
export function useLoad<Data>(
  load: (signal: AbortSignal, earlier: Data | undefined) => Promise<Data>,
  { source = '', part, refreshMs }: Wanted<NoInfer<Data>> = {},
): { data: Data | undefined; error: unknown } {
  const { revision, language } = useEnvironment();
  const isActive = useContext(ActiveContext);
  const [state, setState] = useState<{ source: string; data?: Data; error?: unknown }>();
  const [reloads, setReloads] = useState(0);
  const current = state?.source === source ? state : undefined;
  const start = useEffectEvent((signal: AbortSignal) =>
    load(signal, current?.data).then(
      (data) => ({ data, error: undefined, delayMs: refreshMs?.(data) }),
      (error: unknown) => ({
        data: current?.data,
        error,
        delayMs: isTransient(error) ? TIMING.retryDelayMs : undefined,
      }),
    ),
  );

  useEffect(() => {
    if (!isActive) return undefined;
    const stop = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    void start(stop.signal).then(({ delayMs, ...outcome }) => {
      if (stop.signal.aborted) return;
      setState({ source, ...outcome });
      if (delayMs !== undefined) timer = setTimeout(() => setReloads((count) => count + 1), delayMs);
    });
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [source, part, isActive, revision, language, reloads]);

  return { data: current?.data, error: current?.error };
}

/** Taller than a screen, so that at most two blocks are ever in view. */
const BLOCK_ROWS = 250;

export type FetchPage<Row> = (
  page: { page: number; page_size: number },
  signal: AbortSignal,
) => Promise<Page<Row> & { warnings?: string[] }>;

interface Rows<Row> {
  /** Undefined until the first answer for this `source`. */
  count: number | undefined;
  at(index: number): Row | undefined;
  warnings: string[];
  error: unknown;
}

/** Holds only the rows around `first` to `last` of a list of any length. */
export function useRows<Row>(
  fetchPage: FetchPage<Row>,
  view: { source: string; first: number; last: number; refreshMs?(rows: Row[]): number | undefined },
): Rows<Row> {
  const blocks = [...new Set([view.first, view.last].map((index) => Math.floor(index / BLOCK_ROWS)))];
  const { data, error } = useLoad(
    async (signal) => {
      const pages = await Promise.all(
        blocks.map((block) => fetchPage({ page: block + 1, page_size: BLOCK_ROWS }, signal)),
      );
      return {
        ...pages[0]!,
        firstIndex: blocks[0]! * BLOCK_ROWS,
        results: pages.flatMap(({ results }) => results),
      };
    },
    { source: view.source, part: blocks.join(), refreshMs: ({ results }) => view.refreshMs?.(results) },
  );
  return {
    error,
    count: data?.count,
    warnings: data?.warnings ?? [],
    at: (index) => data?.results[index - data.firstIndex],
  };
}
