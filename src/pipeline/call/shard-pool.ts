import { once, setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { VaryaError } from '../../core/errors.js';
import { PACKAGE_ROOT } from '../../core/node/package.js';
import type { Genome } from '../../genomics/genome.js';
import type { RunOptions } from '../programs/run.js';
import { callShard, type ShardResult, type ShardTask } from './call-shard.js';
import type { ThreadReply, ThreadRequest } from './shard-thread.js';

/** How many shards for each thread may be done or under way beyond the one that is awaited. */
const LOOKAHEAD = 4;
/** Shards times cores. A thread costs most of a second to start and warm up, which less work does not repay. */
const MIN_WORK_FOR_THREADS = 16;
/** A thread cannot load TypeScript, so code that runs from its source has none. */
const THREAD_SCRIPT = import.meta.filename.endsWith('.js')
  ? join(PACKAGE_ROOT, 'dist/shard-thread.js')
  : null;

async function callInThread(thread: Worker, task: ShardTask, options: RunOptions): Promise<ShardResult> {
  const send = (request: ThreadRequest) => thread.postMessage(request);
  // The thread stops its own programs; ending it from here would leave them running.
  const abort = () => send('abort');
  options.signal?.addEventListener('abort', abort);
  send(task);
  const replied = once(thread, 'message') as Promise<[ThreadReply]>;
  const [reply] = await replied.finally(() => options.signal?.removeEventListener('abort', abort));
  for (const pipe of reply.pipes) options.onCommand?.(pipe);
  if ('failure' in reply) throw new VaryaError(reply.failure.key, reply.failure.params);
  return reply.result;
}

/** Calls shards side by side and yields their results in order. When one fails, the others are stopped. */
export async function* callShards(
  tasks: readonly ShardTask[],
  { genome, cores }: { genome: Genome; cores: number },
  options: RunOptions,
): AsyncIterable<ShardResult> {
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  const script =
    Math.min(cores, tasks.length) > 1 && cores * tasks.length >= MIN_WORK_FOR_THREADS ? THREAD_SCRIPT : null;
  const width = script || cores === 1 ? cores : cores + 1;
  setMaxListeners(width + 1, signal);
  const limit = pLimit(width);
  const idle: Worker[] = [];

  async function run(task: ShardTask): Promise<ShardResult> {
    signal.throwIfAborted();
    if (!script) return callShard(task, genome, { ...options, signal });
    const thread = idle.pop() ?? new Worker(script, { workerData: task.fasta });
    return callInThread(thread, task, { ...options, signal }).finally(() => idle.push(thread));
  }
  const start = (task: ShardTask) => limit(() => run(task).catch((error: unknown) => failure.abort(error)));

  const started: Promise<ShardResult | void>[] = [];
  try {
    for (let next = 0; next < tasks.length || started.length > 0;) {
      while (next < tasks.length && started.length < LOOKAHEAD * cores) started.push(start(tasks[next++]!));
      const result = await started.shift();
      signal.throwIfAborted();
      if (result) yield result;
    }
  } finally {
    failure.abort();
    await Promise.all(started);
    await Promise.all(idle.map((thread) => thread.terminate()));
  }
}
