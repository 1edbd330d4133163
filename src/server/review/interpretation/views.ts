import type { Interpretation } from '../../../core/contract/interpretation.js';
import { translate } from '../../../core/i18n/translate.js';
import type { Scope } from '../../laboratory/access/projects.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { hiddenKeys } from '../secondary/declined.js';
import { loadOutcome } from './outcome.js';

export async function interpretationView(
  context: Scope & Pick<Context, 'config' | 'language' | 'storage' | 'variants'>,
  sampleId: number,
): Promise<Interpretation> {
  const result = await requireResult(context, sampleId);
  const outcome = await loadOutcome(context.db, result);
  if (!outcome)
    return { status: 'not_run', reasons: [], included: [], flagged: [], settings: null, created: null };
  const hidden = await hiddenKeys(context, result);
  return {
    ...outcome,
    included: outcome.included.filter((key) => !hidden.has(key)),
    flagged: outcome.flagged.filter(({ variant_id }) => !hidden.has(variant_id)),
    reasons: outcome.reasons.map((reason) => translate(context.language, reason)),
  };
}
