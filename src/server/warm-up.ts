import type { Services } from './platform/services.js';

/**
 * A server that a command has started is asked for a table and a report the moment that its analysis ends. It loads
 * what they need while it waits for the worker.
 */
export function warmUpDuringFirstJob({
  jobs,
  variants,
  log,
}: Pick<Services, 'jobs' | 'log' | 'variants'>): void {
  const stopListening = jobs.onChange(() => {
    if (!jobs.hasWorkers) return;
    stopListening();
    variants.background
      .run('warm-up', async (signal) => {
        await (await import('./reporting/documents/pdf-parts.js')).loadFonts();
        await variants.use((duckDb) => duckDb.rows('select 1'), signal);
      })
      .catch((error: unknown) => log.warn({ err: error }, 'Could not warm up'));
  });
}
