import { isCounting, type Series } from '../contract/series.js';
import type { Api } from './client.js';

/** Asks until all is counted. The server holds each request for a while, so this needs no pause of its own. */
export async function awaitSeries(api: Api, id: number, signal?: AbortSignal): Promise<Series> {
  for (;;) {
    const series = await api.series.get({ id }, { signal, retry: true });
    if (!isCounting(series)) return series;
  }
}
