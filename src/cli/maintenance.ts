// What `backup`, `restore` and `verify` share. They open a home's data themselves, so they work with no server.
import { InputError } from '../core/errors.js';
import type { Config } from '../server/platform/config.js';
import type { Context } from './context.js';
import { withProgress } from './output/progress.js';

type Faults = Partial<Record<'missing' | 'changed' | 'orphaned', string[]>>;

/** A pipe gets a line for each tenth of the work. */
const PIPE_STEPS = 10;

export async function onHome<Result>(
  context: Context,
  name: string,
  work: (
    config: Config,
    options: { signal: AbortSignal; onProgress(done: number, all: number): void },
  ) => Promise<Result>,
): Promise<Result> {
  if (context.options.server && !context.options.home) throw new InputError('backup:localOnly');
  const { readConfig } = await import('../server/platform/config.js');
  const config = readConfig(context.home);
  return withProgress(context, (progress) =>
    work(config, {
      signal: context.signal,
      onProgress(done, all) {
        const percent = Math.floor((done / all) * PIPE_STEPS) * (100 / PIPE_STEPS);
        const detail = context.t('backup:progress', { done, all });
        if (all > 100)
          progress.update(name, {
            fraction: done / all,
            state: process.stderr.isTTY ? '' : `${percent}%`,
            detail,
          });
      },
    }),
  );
}

export function printFaults({ print, t }: Context, faults: Faults): void {
  for (const [kind, keys] of Object.entries(faults))
    for (const key of keys) print(`${t(`backup:${kind as keyof Faults}`)}\t${key}`);
}
