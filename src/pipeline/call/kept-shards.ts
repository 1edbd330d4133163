import type { Genome } from '../../genomics/genome.js';
import { missingPieces, pieceName, scatter } from '../steps/scatter.js';
import { newDraft, noting, takeOver, type StepContext } from '../steps/steps.js';
import type { ShardResult, ShardTask } from './call-shard.js';
import { callShards } from './shard-pool.js';

const STEP = 'call';

/** Every shard's result in order, whether it is called here, by one of `jobs` parts, or was by an earlier attempt. */
export async function* shardResults(
  tasks: readonly ShardTask[],
  { jobs, ...pool }: { genome: Genome; cores: number; jobs: number },
  context: StepContext,
): AsyncIterable<ShardResult> {
  if (!context.steps) return yield* callShards(tasks, pool, context);
  const { kept } = context.steps;
  const count = tasks.length;

  async function* callAndKeep(pieces: number[]): AsyncIterable<[number, ShardResult]> {
    const noted = noting(context);
    const chosen = pieces.map((piece) => tasks[piece]!);
    let done = 0;
    for await (const result of callShards(chosen, pool, noted.context)) {
      const piece = pieces[done++]!;
      await kept.add(pieceName(STEP, piece), await newDraft(context), noted.take(result));
      yield [piece, result];
    }
  }

  const isScattered = Math.min(jobs, count) > 1;
  if (isScattered)
    await scatter({ step: STEP, count, jobs }, context, async (pieces) => {
      for await (const _ of callAndKeep(pieces));
      context.log(`Shards called: ${pieces.length}.`);
    });
  const missing = await missingPieces(STEP, count, context);
  if (!isScattered && missing.length < count)
    context.log(`Taken over from an earlier attempt: ${count - missing.length} of ${count} shards.`);

  let next = 0;
  async function* finishedBefore(end: number): AsyncIterable<ShardResult> {
    for (; next < end; next++)
      yield await takeOver<ShardResult>({ name: pieceName(STEP, next) }, kept, context);
    next++;
  }
  for await (const [piece, result] of callAndKeep(missing)) {
    yield* finishedBefore(piece);
    yield result;
  }
  yield* finishedBefore(count);
}
