import { useSearchParams } from 'react-router-dom';

export const PAGE_SIZES = [25, 50, 100];

export interface ListState {
  page: number;
  page_size: number;
  ordering: string | undefined;
  /** Any other parameter, such as `search`. */
  text(name: string): string;
  /** Anything but a change of page leads back to the first one. */
  set(changes: Record<string, string | number | undefined>): void;
}

/** A list's page, order and search live in the URL, so that a link, a reload and Back all keep them. */
export function useListState(): ListState {
  const [parameters, setParameters] = useSearchParams();
  const size = Number(parameters.get('page_size'));
  return {
    page: Math.max(Math.trunc(Number(parameters.get('page'))) || 1, 1),
    page_size: PAGE_SIZES.includes(size) ? size : 50,
    ordering: parameters.get('ordering') ?? undefined,
    text: (name) => parameters.get(name) ?? '',
    set(changes) {
      const next = new URLSearchParams(parameters);
      next.delete('page');
      for (const [name, value] of Object.entries(changes)) {
        if (value) next.set(name, String(value));
        else next.delete(name);
      }
      if (next.toString() !== parameters.toString()) setParameters(next);
    },
  };
}
