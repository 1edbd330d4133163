import type { StoredFile } from '../contract/files.js';
import { hasEnded, type Task } from '../contract/jobs.js';
import { LIMITS, TIMING } from '../contract/limits.js';
import { VaryaError } from '../errors.js';
import type { Api, VaryaClient } from './client.js';
import { sleep } from './clock.js';
import { CancelledError, NotAuthorisedError } from './errors.js';

interface ProgressWatch {
  signal: AbortSignal;
  onProgress(tasksInProgress: number): void;
  onError?(error: unknown): void;
}

/** Asks every 8 s how many tasks are under way, until the signal aborts or the session ends. */
export async function pollTaskProgress(client: VaryaClient, watch: ProgressWatch): Promise<void> {
  const { signal } = watch;
  while (!signal.aborted) {
    try {
      watch.onProgress((await client.api.setups.progress({}, { signal })).task_in_progress);
    } catch (error) {
      if (error instanceof CancelledError || error instanceof NotAuthorisedError) return;
      watch.onError?.(error);
    }
    await sleep(client.clock, TIMING.taskPollMs, signal);
  }
}

/**
 * Yields a task each time that it changes, until all have ended. The server holds each request until there is
 * news, so the end of a task is seen at once and not at the next poll.
 */
export async function* watchTasks(
  client: VaryaClient,
  taskIds: number[],
  signal?: AbortSignal,
): AsyncGenerator<Task> {
  const lastSeen = new Map(taskIds.map((id) => [id, '']));
  let seen: string | undefined;
  while (lastSeen.size > 0) {
    const ids = [...lastSeen.keys()].slice(0, LIMITS.batchItems);
    const { revision, results } = await client.api.jobs.watch({ ids, seen }, { signal, retry: true });
    seen = revision;
    for (const task of results) {
      const state = `${task.status} ${task.stage} ${task.parts?.done} ${task.attempt}`;
      if (lastSeen.get(task.id) !== state) yield task;
      if (hasEnded(task)) lastSeen.delete(task.id);
      else lastSeen.set(task.id, state);
    }
  }
}

/** Resolves with the task once it is `done` or `error`. */
export async function waitForTask(client: VaryaClient, task: Task, signal?: AbortSignal): Promise<Task> {
  let latest = task;
  if (!hasEnded(task)) for await (latest of watchTasks(client, [task.id], signal));
  return latest;
}

export type CopyProgress = Awaited<ReturnType<Api['storages']['progress']>>[number];

/** Asks every 3 s how far copies from an external storage are, until all are uploaded. One that fails rejects it. */
export async function waitForCopies(
  client: VaryaClient,
  objectKeys: string[],
  { signal, onProgress }: { signal?: AbortSignal; onProgress?(copies: CopyProgress[]): void } = {},
): Promise<StoredFile[]> {
  for (;;) {
    const copies = await client.api.storages.progress({ object_keys: objectKeys }, { signal, retry: true });
    onProgress?.(copies);
    const failed = copies.find(({ file }) => file.status === 'error' || file.status === 'deleted');
    if (failed)
      throw new VaryaError('core:upload.copyFailed', {
        file: failed.file.original_file_name,
        reason: failed.detail ?? '',
      });
    if (copies.every(({ file }) => file.status === 'uploaded')) return copies.map(({ file }) => file);
    await sleep(client.clock, TIMING.copyPollMs, signal);
  }
}
