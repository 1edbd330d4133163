import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { client } from './client.js';
import { showError } from './toast.js';

/** A failure becomes a toast, unless the screen says with `meta: SHOWN_IN_PLACE` that it shows it itself. */
export const SHOWN_IN_PLACE = { isShownInPlace: true };

/** For an answer that is costly, and that no ordinary change alters. */
export const OUTLASTS_CHANGES = { outlastsChanges: true };

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => void (query.meta?.isShownInPlace || showError(error)),
  }),
  mutationCache: new MutationCache({
    onError: (error, _input, _state, mutation) => void (mutation.meta?.isShownInPlace || showError(error)),
  }),
  // The server may be on this very machine, so "offline" is no reason to wait.
  defaultOptions: {
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

// One person's data is never shown to the next. Deferred, so that the call that ended the session reports first.
client.session.onChange((change) => {
  if (change === 'expired') setTimeout(() => queryClient.clear());
  else queryClient.clear();
});
