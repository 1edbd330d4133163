import type { classification } from '../../../core/contract/classification.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { InputError } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { because } from '../../../genomics/classification/suggestion.js';
import { runChange } from '../../platform/database/change.js';
import type { Context } from '../../platform/requests/handler.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { classify } from './classify.js';
import { loadDecided, saveDecided } from './decisions.js';
import { worksheetOf } from './worksheet.js';

/** Criteria and class are one change. A closed sample's criteria stay as they were signed, and only the class is taken. */
export async function acceptPanel(
  context: Context,
  result: AnalysedSample,
  row: VariantRow,
  { verdict: wanted, ...request }: ParsedInputOf<typeof classification.acceptPanel>,
): Promise<void> {
  const verdict = (await worksheetOf(context, result, row)).panel_verdicts.find(({ id }) => id === wanted);
  if (!verdict) throw new InputError('acmg:panel.gone');
  const { panel, disease, pathogen_class, approved, url } = verdict;
  const rule_set = approved ? `${panel}, ${approved}` : panel;
  const met = verdict.criteria.map(({ code, strength, reason }) => ({
    code,
    state: 'met' as const,
    strength,
    comment: '',
    grounds: { rule_set, evidence: reason ? because('panelReason', { reason }) : because('panel') },
  }));
  const notMet = verdict.not_met.map((code) => ({
    code,
    state: 'not_met' as const,
    comment: '',
    grounds: { rule_set },
  }));
  const accepted = translate(context.language, {
    key: 'acmg:panel.reason',
    params: { panel: rule_set, disease },
  });

  await runChange(context, async (context) => {
    const decided = (await loadDecided(context.db, result)).get(row.id)?.acmg ?? {};
    const open = [...met, ...notMet].filter(({ code }) => !decided[code]);
    if (result.sample.status === 'open' && open.length > 0)
      await saveDecided(context, result, row, open, Object.fromEntries(open.map(({ code }) => [code, null])));
    await classify(context, result, row, {
      ...request,
      pathogen_class,
      reason: [accepted, url].filter(Boolean).join(' '),
    });
  });
}
