import type { UseQueryResult } from '@tanstack/react-query';
import { useSearchParams } from 'react-router-dom';
import { LIMITS, TIMING } from '../../core/contract/limits.js';
import { useCall, type Call } from '../app/calls.js';

export const PAGE_SIZES = [25, 50, 100];
export const USUAL_PAGE_SIZE = 50;

export interface ListState {
  page: number;
  page_size: number;
  ordering: string | undefined;
  /** Any other parameter, such as `search`. */
  text(name: string): string;
  /** Anything but a change of page leads back to the first one. With `replace`, Back does not undo it. */
  set(changes: Record<string, string | number | undefined>, options?: { replace: boolean }): void;
}

/** A list's page, order and search live in the URL, so that a link, a reload and Back all keep them. `prefix` tells a screen's lists apart. */
export function useListState(prefix = ''): ListState {
  const [parameters, setParameters] = useSearchParams();
  const text = (name: string) => parameters.get(prefix + name) ?? '';
  const size = Number(text('page_size'));
  return {
    page: Math.max(Math.trunc(Number(text('page'))) || 1, 1),
    page_size: PAGE_SIZES.includes(size) ? size : USUAL_PAGE_SIZE,
    ordering: text('ordering') || undefined,
    text,
    set(changes, options) {
      // From the address itself: two changes may come before the next render.
      const current = new URLSearchParams(location.search);
      const next = new URLSearchParams(location.search);
      next.delete(`${prefix}page`);
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(prefix + name, String(value));
        else next.delete(prefix + name);
      }
      if (next.toString() !== current.toString()) setParameters(next, options);
    },
  };
}

export interface Listed<Output> {
  list: ListState;
  query: UseQueryResult<Output>;
  /** The same list as one page, as far as a page can go. */
  all(): Promise<Output>;
}

interface ListOptions<Output> {
  prefix?: string;
  enabled?: boolean;
  /** While it holds, the list is asked for again every few seconds. */
  isChanging?(page: Output): boolean;
}

/** A paged call, with the URL's page, order and search, and whatever `more` makes of its other parameters. */
export function useList<Input, Output>(
  call: Call<Input, Output>,
  more: (list: ListState) => Partial<NoInfer<Input>> = () => ({}),
  { prefix, enabled, isChanging }: ListOptions<Output> = {},
): Listed<Output> {
  const list = useListState(prefix);
  const { page, page_size, ordering } = list;
  const input = { page, page_size, ordering, search: list.text('search'), ...more(list) } as Input;
  const query = useCall(call, input, {
    enabled,
    keepsPrevious: true,
    isShownInPlace: true,
    refetchInterval: ({ state }) =>
      state.data !== undefined && isChanging?.(state.data) === true && TIMING.taskPollMs,
  });
  return { list, query, all: () => call({ ...input, page: 1, page_size: LIMITS.pageSize }) };
}
