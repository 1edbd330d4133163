import type { Column } from '../../core/variants/columns.js';
import type { AnalysedSample } from '../analyses/results.js';
import { tiersJoin } from '../classification/tiers.js';
import { frequencyJoin } from '../cohort/frequency.js';
import { compoundJoin } from '../families/compound.js';
import { familyJoin } from '../families/join.js';
import type { Context } from '../http/handler.js';
import { loadOutcome, outcomeJoin } from '../interpretation/outcome.js';
import { rankJoin } from '../phenotypes/rank.js';
import type { Selection } from './selection.js';
import { reviewJoins, VariantView, type Join } from './variant-view.js';

/**
 * Opens the view that a selection reads. Of the joins for the `shown` columns, those that choosing and sorting do not
 * need come apart as `forPage`, since a page's rows are far fewer.
 */
export async function openView(
  context: Context,
  result: AnalysedSample,
  selection: Selection,
  shown: string[],
  { needsEveryRow = false } = {},
): Promise<{ view: VariantView; forPage: Join[] }> {
  await selection.resolveGenes(context);
  await selection.checkValues(context);
  const reads = (keys: string[], origin: Column['origin']) =>
    keys.some((key) => selection.columns[key]?.origin === origin);
  const wanted = [...shown, ...selection.needs];
  const isRanked = reads(wanted, 'rank');
  const [joins, forPage] = [[] as Join[], [] as Join[]];
  const place = (origin: Column['origin']) => (reads(selection.needs, origin) ? joins : forPage);

  const outcome = outcomeJoin(result, await loadOutcome(context.db, result));
  (isRanked || selection.needs.some((key) => key in outcome.columns) ? joins : forPage).push(outcome);
  (isRanked ? joins : place('decision')).push(...(await reviewJoins(context, result)));

  const needsModels = isRanked || reads(selection.needs, 'family');
  if (needsModels || reads(shown, 'family'))
    (needsModels ? joins : forPage).push(await familyJoin(context, result, selection, needsModels));
  if (reads(wanted, 'tier')) place('tier').push(await tiersJoin(context, result));
  if (reads(wanted, 'cohort')) place('cohort').push(await frequencyJoin(context, result));
  if (selection.needs.includes('compound_het')) joins.push(compoundJoin(selection));
  if (isRanked) joins.push(await rankJoin(context, result, selection));
  return {
    view: await VariantView.open(context, result, joins, !needsEveryRow && selection.dropsSetAside()),
    forPage,
  };
}
