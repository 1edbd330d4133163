import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { interpretation } from '../../../core/contract/interpretation.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import { HttpError } from '../../platform/errors.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { interpretSample } from './interpret.js';
import { interpretationView } from './views.js';

export async function rerunInterpretation(
  context: Context,
  { id }: ParsedInputOf<typeof interpretation.run>,
): Promise<ReplyOf<typeof interpretation.run>> {
  const { sample } = await requireResult(context, id);
  const hasRun = await editOpen(context, id, (context) => interpretSample(context, id, context.caller.id));
  if (!hasRun) throw new HttpError(409, 'mutations:ai.off', { name: sample.name });
  return interpretationView(context, id);
}
