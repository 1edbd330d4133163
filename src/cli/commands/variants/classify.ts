import type { Worksheet } from '../../../core/contract/classification.js';
import { wasOf } from '../../../core/contract/edits.js';
import { InputError } from '../../../core/errors.js';
import { countedLines, suggestedByPoints } from '../../../core/format/worksheet.js';
import { RELEVANCE_NUMERALS } from '../../../core/variants/classes.js';
import { isCnvCode, type CnvCode } from '../../../core/variants/cnv-criteria.js';
import { CLASS_FLAGS, classesOf, type ClassFlags } from '../../classes.js';
import type { Context } from '../../context.js';
import { requireDatabase } from '../../find.js';
import { fields } from '../../output/fields.js';
import { printDone, printTable } from '../../output/table.js';
import { list, verb } from '../../verb.js';
import { ONE_VARIANT, variantOf, type OneVariant } from './find.js';

function showSuggestion(context: Context, worksheet: Worksheet): void {
  const { t } = context;
  const { acmg, amp, cnv, cautions } = worksheet;
  if (context.options.json) return context.print(JSON.stringify(worksheet, null, 2));
  const rows = [...(acmg?.criteria ?? []), ...(amp?.criteria ?? [])].map((line) => ({
    code: line.code,
    points: 'points' in line ? line.points : (line.decided ?? line.suggested).score,
    evidence: line.decided?.comment || line.suggested.evidence,
  }));
  printTable(
    context,
    [...(cnv ? countedLines(cnv) : []), ...rows.filter(({ points }) => points)],
    fields(context, ['code', 'points', 'evidence']),
  );
  if (cnv) return [...cautions, suggestedByPoints(cnv, context.language)].forEach(context.say);
  const suggested = amp
    ? RELEVANCE_NUMERALS[amp.suggested_tier - 1]
    : t(`mutations:class.${acmg?.suggested_class}`);
  [...cautions, t('commands/variants:classify.suggested', { class: suggested ?? '' })].forEach(context.say);
}

/** `2A=1` gives points, and `2A=` goes back to the suggestion. */
function pointsOf(assignment: string): { code: CnvCode; score?: number } {
  const [, code = '', points] = /^([\w-]+)=([-+]?\d*\.?\d+)?$/.exec(assignment.toUpperCase()) ?? [];
  if (!isCnvCode(code)) throw new InputError('commands/variants:classify.badPoints', { given: assignment });
  return { code, score: points === undefined ? undefined : Number(points) };
}

export const classify = verb<OneVariant & ClassFlags & { database?: string; points?: string[] }>(
  [...ONE_VARIANT, ...CLASS_FLAGS, list('--points <code=points>'), '--database <name>'],
  async (connected, given) => {
    const { classification } = connected.api;
    const { conclusion, reason } = given;
    const { sample, row } = await variantOf(connected, given);
    const request = { id: sample.id, variant_id: row.id };
    const criteria = given.points?.map((assignment) => ({ ...pointsOf(assignment), comment: reason }));
    if (criteria) await classification.decide({ ...request, criteria });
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
