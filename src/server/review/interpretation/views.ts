import type { Interpretation } from '../../../core/contract/interpretation.js';
import { translate } from '../../../core/i18n/translate.js';
import type { Scope } from '../../laboratory/access/projects.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { loadOutcome } from './outcome.js';

export async function interpretationView(
  context: Scope & Pick<Context, 'language'>,
  sampleId: number,
): Promise<Interpretation> {
  const outcome = await loadOutcome(context.db, await requireResult(context, sampleId));
  if (!outcome)
    return { status: 'not_run', reasons: [], included: [], flagged: [], settings: null, created: null };
  return { ...outcome, reasons: outcome.reasons.map((reason) => translate(context.language, reason)) };
}
