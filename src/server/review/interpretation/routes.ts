import type { interpretation, Interpretation } from '../../../core/contract/interpretation.js';
import { translate } from '../../../core/i18n/translate.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import { HttpError } from '../../platform/errors.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { interpretSample } from './interpret.js';
import { loadOutcome } from './outcome.js';

async function viewOf(context: Context, sampleId: number): Promise<Interpretation> {
  const outcome = await loadOutcome(context.db, await requireResult(context, sampleId));
  if (!outcome)
    return { status: 'not_run', reasons: [], included: [], flagged: [], settings: null, created: null };
  return { ...outcome, reasons: outcome.reasons.map((reason) => translate(context.language, reason)) };
}

export const interpretationRoutes: Handlers<typeof interpretation> = {
  get: (context, { id }) => viewOf(context, id),

  async run(context, { id }) {
    const { sample } = await requireResult(context, id);
    const hasRun = await editOpen(context, id, (context) => interpretSample(context, id, context.caller.id));
    if (!hasRun) throw new HttpError(409, 'mutations:ai.off', { name: sample.name });
    return viewOf(context, id);
  },
};
