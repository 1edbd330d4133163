import type { BulkOutcome } from '../../core/contract/common.js';
import type { Context } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { printDone } from './table.js';

/** Says what became of a bulk action, names each item that failed, and sets the exit code. */
export function printBulk(context: Context, outcome: BulkOutcome, success: string): void {
  for (const { id, ok, detail } of outcome.results) if (!ok) context.say(`varya: #${id}: ${detail}`);
  printDone(context, outcome, outcome.detail ?? success);
  if (outcome.failed > 0)
    context.setExitCode(outcome.failed < outcome.results.length ? EXIT.partial : EXIT.failed);
}
