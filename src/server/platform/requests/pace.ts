import { runChange } from '../database/change.js';
import type { Context } from './handler.js';

/** How long work is done: in a request, as one change, or in a job, as many short ones. */
export interface Pace {
  /** From 0 to 1. It throws if the work is to stop. */
  report: (share: number) => void;
  /** An earlier attempt at this very work was cut short. */
  isResumed?: boolean;
  /** Around all the work's changes, which join any transaction that it opens. */
  whole<Result>(context: Context, work: (context: Context) => Promise<Result>): Promise<Result>;
}

export const AS_ONE_CHANGE: Pace = { report: () => undefined, whole: runChange };

/** The embedded database has one writer, so everyone else's changes wait this long. */
const CHANGE_MS = 40;

/** Goes through the items in order, with as many in each change as fit its time. */
export async function inShortChanges<Item>(
  context: Context,
  items: Item[],
  onDone: (share: number) => void,
  work: (context: Context, item: Item) => Promise<void>,
): Promise<void> {
  for (let next = 0; next < items.length;) {
    await runChange(context, async (context) => {
      const endMs = performance.now() + CHANGE_MS;
      do await work(context, items[next++]!);
      while (next < items.length && performance.now() < endMs);
    });
    // They have their audit events, and each commit would otherwise go through them again.
    if (!context.db.isTransaction) context.accessed.clear();
    onDone(next / items.length);
  }
}
