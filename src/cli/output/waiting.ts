import type { Sample } from '../../core/contract/samples.js';
import type { Context } from '../context.js';

/** On stderr, so that a table keeps its columns. */
export function sayWhatWaits({ say, t }: Context, samples: Sample[]): void {
  const names = samples.filter(({ waiting_result }) => waiting_result).map(({ name }) => name);
  if (names.length > 0) say(t('review:waiting.batch', { names: names.join(', ') }));
}
