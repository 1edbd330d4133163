import type { Task } from '../../core/contract/jobs.js';
import type { Sample } from '../../core/contract/samples.js';
import { toFailure, type Failure } from '../../core/errors.js';
import { CancelledError, NetworkError } from '../../core/sdk/errors.js';

/** One sample on its way through a batch. */
export interface BatchItem {
  name: string;
  /** The name of the project's sample that it is, which may differ by case. */
  existingName?: string;
  sample?: Sample;
  task?: Task;
  /** The task had been asked for before this command. */
  isReused?: boolean;
  /** In roubles. With none, the analysis must be free. */
  agreedPrice?: number;
  /** Where its results were written. */
  folder?: string;
  failure?: Failure;
}

/** Runs a step for one item. Its failure does not stop the rest, unless it would be theirs too. */
export async function tryStep(item: BatchItem, step: () => Promise<void>): Promise<void> {
  if (item.failure) return;
  try {
    await step();
  } catch (error) {
    const failure = toFailure(error);
    if (error instanceof CancelledError || error instanceof NetworkError || failure.kind === 'unauthorised')
      throw error;
    item.failure = failure;
  }
}
