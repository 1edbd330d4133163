import type { Worksheet } from '../../../core/contract/classification.js';
import { wasOf } from '../../../core/contract/edits.js';
import { RELEVANCE_NUMERALS } from '../../../core/variants/classes.js';
import { CLASS_FLAGS, classesOf, type ClassFlags } from '../../classes.js';
import type { Context } from '../../context.js';
import { requireDatabase } from '../../find.js';
import { fields } from '../../output/fields.js';
import { printDone, printTable } from '../../output/table.js';
import { verb } from '../../verb.js';
import { ONE_VARIANT, variantOf, type OneVariant } from './find.js';

function showSuggestion(context: Context, worksheet: Worksheet): void {
  const { t } = context;
  const { acmg, amp, cautions } = worksheet;
  if (context.options.json) return context.print(JSON.stringify(worksheet, null, 2));
  const rows = [...(acmg?.criteria ?? []), ...(amp?.criteria ?? [])].map((line) => ({
    code: line.code,
    points: 'points' in line ? line.points : (line.decided ?? line.suggested).score,
    evidence: line.decided?.comment || line.suggested.evidence,
  }));
  printTable(
    context,
    rows.filter(({ points }) => points),
    fields(context, ['code', 'points', 'evidence']),
  );
  const suggested = amp
    ? RELEVANCE_NUMERALS[amp.suggested_tier - 1]
    : t(`mutations:class.${acmg?.suggested_class}`);
  [...cautions, t('commands/variants:classify.suggested', { class: suggested ?? '' })].forEach(context.say);
}

export const classify = verb<OneVariant & ClassFlags & { database?: string }>(
  [...ONE_VARIANT, ...CLASS_FLAGS, '--database <name>'],
  async (connected, given) => {
    const { classification } = connected.api;
    const { conclusion, reason } = given;
    const { sample, row } = await variantOf(connected, given);
    const request = { id: sample.id, variant_id: row.id };
    if ((given.class ?? given.tier ?? conclusion) === undefined)
      return showSuggestion(connected, await classification.get(request));
    const database =
      given.database === undefined ? undefined : (await requireDatabase(connected, given.database)).id;
    const edits = { ...classesOf(given), conclusion };
    const was = wasOf({ pathogen_class: row.xMD, clinical_relevance: row.xMD_relevance }, classesOf(given));
    const worksheet = await classification.classify({ ...request, ...edits, reason, database, was });
    // A disagreement that is still unsettled is the first of the cautions.
    worksheet.cautions.slice(0, worksheet.disputed.length).forEach(connected.say);
    printDone(connected, worksheet, connected.t('cli:done.saved'));
  },
);
