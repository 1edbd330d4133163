import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { CallOptions } from '../../core/sdk/client.js';
import { api } from './client.js';
import { useLanguage } from './language.js';
import { OUTLASTS_CHANGES, queryClient, SHOWN_IN_PLACE } from './queries.js';
import { showError, toast } from './toast.js';

export type Call<Input, Output> = (input: Input, options?: CallOptions) => Promise<Output>;

const NAMES = new Map<unknown, string[]>(
  Object.entries(api).flatMap(([group, calls]) =>
    Object.entries(calls).map(([name, call]) => [call, [group, name]]),
  ),
);

interface Options<Output> extends Pick<
  UseQueryOptions<Output>,
  'enabled' | 'refetchInterval' | 'staleTime' | 'meta'
> {
  /** The last answer stays until the next one comes. */
  keepsPrevious?: boolean;
  /** The screen shows a failure itself, so there is no toast. */
  isShownInPlace?: boolean;
}

function queryOf<Input, Output>(call: Call<Input, Output>, input: Input, language: string) {
  return {
    queryKey: [...(NAMES.get(call) ?? []), input, language],
    queryFn: ({ signal }: { signal: AbortSignal }) => call(input, { signal }),
  };
}

/** Asks now what a `useCall` is about to ask, so that the server works while the screen is drawn. */
export function askAhead<Input, Output>(
  call: Call<Input, Output>,
  input: NoInfer<Input>,
  language: string,
): void {
  void queryClient.prefetchQuery({ ...queryOf(call, input, language), meta: SHOWN_IN_PLACE });
}

/** The answer to a call of the SDK. It is asked again when the language changes, and after any change is saved. */
export function useCall<Input, Output>(
  call: Call<Input, Output>,
  input: NoInfer<Input>,
  { keepsPrevious, isShownInPlace, ...options }: Options<Output> = {},
): UseQueryResult<Output> {
  const { language } = useLanguage();
  return useQuery({
    ...queryOf(call, input, language),
    ...(keepsPrevious && { placeholderData: keepPreviousData }),
    ...(isShownInPlace && { meta: SHOWN_IN_PLACE }),
    ...options,
  });
}

/** What a hint says of a field, if there is one. */
export function useHints(): Record<string, string | undefined> {
  return useCall(api.setups.hints, {}, { staleTime: Infinity, meta: OUTLASTS_CHANGES }).data ?? {};
}

export const refresh = (): Promise<void> =>
  queryClient.invalidateQueries({ predicate: ({ meta }) => !meta?.outlastsChanges });

/** Makes a change: a failure becomes a toast, and every screen is brought up to date either way. */
export async function change(work: () => Promise<unknown>, success?: string): Promise<void> {
  try {
    await work();
    if (success) toast.success(success);
  } catch (error) {
    showError(error);
  }
  await refresh();
}
