import { hasEnded, type Task } from '../contract/jobs.js';
import { LIMITS } from '../contract/limits.js';
import { VaryaClient } from './client.js';
import { watchTasks } from './polling.js';

/**
 * Has copy number called for those of these samples that are due, and yields each task as it ends. A sample's references
 * are the others, so call it once they all have their results.
 */
export async function* awaitCopyNumberTasks(
  client: VaryaClient,
  sampleIds: number[],
  signal?: AbortSignal,
): AsyncIterable<Task> {
  for (let from = 0; from < sampleIds.length; from += LIMITS.batchItems) {
    let ids = sampleIds.slice(from, from + LIMITS.batchItems);
    // A task that began before the last reference had come is followed by another.
    while (ids.length > 0) {
      const { results } = await client.api.annotation.callCopyNumber({ ids }, { signal, retry: true });
      ids = [];
      for await (const task of watchTasks(
        client,
        results.map(({ id }) => id),
        signal,
      )) {
        if (!hasEnded(task)) continue;
        if (!task.error && task.sample_id) ids.push(task.sample_id);
        yield task;
      }
    }
  }
}
