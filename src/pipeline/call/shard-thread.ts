// The entry point of a thread that calls shards, one at a time, for `ShardThread`.
import { parentPort, workerData } from 'node:worker_threads';
import { toFailure, type Failure } from '../../core/errors.js';
import { useLocaleFiles } from '../../core/node/locale-files.js';
import { openGenome } from '../../genomics/genome.js';
import type { Command } from '../programs/run.js';
import { callShard, type ShardResult, type ShardTask } from './call-shard.js';

export type ThreadRequest = ShardTask | 'abort';
export type ThreadReply = { pipes: (readonly Command[])[] } & (
  { result: ShardResult } | { failure: Failure }
);

useLocaleFiles();
const genome = await openGenome(workerData as string);
const stop = new AbortController();

async function serve(task: ShardTask): Promise<ThreadReply> {
  const pipes: (readonly Command[])[] = [];
  try {
    return {
      pipes,
      result: await callShard(task, genome, { signal: stop.signal, onCommand: (pipe) => pipes.push(pipe) }),
    };
  } catch (error) {
    return { pipes, failure: toFailure(error) };
  }
}

parentPort!.on('message', (request: ThreadRequest) => {
  if (request === 'abort') stop.abort();
  else void serve(request).then((reply) => parentPort!.postMessage(reply));
});
