import type { Interpretation, interpretation } from '../../../core/contract/interpretation.js';
import { translate } from '../../../core/i18n/translate.js';
import { requireResult } from '../../results/analyses/results.js';
import { HttpError } from '../../platform/http/errors.js';
import type { Context, Handlers } from '../../platform/http/handler.js';
import { editOpen } from '../../reporting/reports/open-sample.js';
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
    const hasRun = await editOpen(context, id, (db) =>
      interpretSample({ ...context, db }, id, context.caller.id),
    );
    if (!hasRun) throw new HttpError(409, 'mutations:ai.off', { name: sample.name });
    return viewOf(context, id);
  },
};
