import pLimit from 'p-limit';
import type { DraftCall } from '../../genomics/calling/block.js';
import type { Genome } from '../../genomics/genome.js';
import type { RunOptions } from '../programs/run.js';
import { callShard, type ShardTask } from './call-shard.js';

/** How many shards for each thread may be done or under way beyond the one that is awaited. */
const LOOKAHEAD = 4;

/** Calls shards side by side and yields their calls in order. When one fails, the others are stopped. */
export async function* callShards(
  tasks: readonly ShardTask[],
  genome: Genome,
  threads: number,
  options: RunOptions,
): AsyncIterable<DraftCall[]> {
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  const limit = pLimit(threads);
  const started: Promise<DraftCall[] | void>[] = [];
  const start = (task: ShardTask) =>
    limit(() => {
      signal.throwIfAborted();
      return callShard(task, genome, { ...options, signal });
    }).catch((error: unknown) => failure.abort(error));
  try {
    for (let next = 0; next < tasks.length || started.length > 0;) {
      while (next < tasks.length && started.length < LOOKAHEAD * threads) started.push(start(tasks[next++]!));
      const drafts = await started.shift();
      signal.throwIfAborted();
      if (drafts) yield drafts;
    }
  } finally {
    failure.abort();
    await Promise.all(started);
  }
}
