import type { Column } from '../../../core/variants/columns.js';
import type { AnalysedSample } from '../analyses/results.js';
import { tiersJoin } from '../../review/classification/tiers.js';
import { frequencyJoin } from '../../review/cohort/frequency.js';
import { compoundJoin } from '../../review/families/compound.js';
import { familyJoin } from '../../review/families/join.js';
import type { Context } from '../../platform/http/handler.js';
import { loadOutcome, outcomeJoin } from '../../review/interpretation/outcome.js';
import { classesJoin } from '../../review/mutations/classes.js';
import { rankJoin } from '../../review/phenotypes/rank.js';
import { refutedKeys } from '../../reporting/reports/refuted.js';
import { decisionsJoin } from './decisions-join.js';
import type { Selection } from './selection.js';
import { VariantView, type Join } from './variant-view.js';

interface ViewOptions {
  needsEveryRow?: boolean;
  /** Fills `compound_het` although the selection does not read it. For a page, its joins come as `forGenes`. */
  pairs?: 'page' | 'all';
}

/**
 * Opens the view that a selection reads. Of the joins for the `shown` columns, those that choosing and sorting do not
 * need come apart as `forPage`, since a page's rows are far fewer.
 */
export async function openView(
  context: Context,
  result: AnalysedSample,
  selection: Selection,
  shown: string[],
  { needsEveryRow, pairs }: ViewOptions = {},
): Promise<{ view: VariantView; forGenes: Join[]; forPage: Join[] }> {
  await selection.resolveGenes(context);
  await selection.checkValues(context);
  const reads = (keys: string[], origin: Column['origin']) =>
    keys.some((key) => selection.columns[key]?.origin === origin);
  const wanted = [...shown, ...selection.needs];
  const isRanked = reads(wanted, 'rank');
  const joins: Join[] = [];
  const forGenes: Join[] = [];
  const forPage: Join[] = [];
  const place = (origin: Column['origin']) => (reads(selection.needs, origin) ? joins : forPage);

  const outcome = outcomeJoin(result, await loadOutcome(context.db, result));
  (isRanked || selection.needs.some((key) => key in outcome.columns) ? joins : forPage).push(outcome);
  const classes = await classesJoin(context, result);
  const review = [await decisionsJoin(context, result), classes];
  (isRanked || reads(selection.needs, 'tier') ? joins : place('decision')).push(...review);

  const needsPairs = pairs === 'all' || selection.needs.includes('compound_het');
  const needsModels = isRanked || needsPairs || reads(selection.needs, 'family');
  const pairsPage = pairs === 'page' && !needsPairs;
  if (needsModels) joins.push(await familyJoin(context, result, selection, true));
  else if (pairsPage) forGenes.push(await familyJoin(context, result, selection, true));
  else if (reads(shown, 'family')) forPage.push(await familyJoin(context, result, selection, false));
  if (reads(wanted, 'tier'))
    place('tier').push(await tiersJoin(context, result, classes.columns.xMD_relevance ?? 'null'));
  if (reads(wanted, 'cohort')) place('cohort').push(await frequencyJoin(context, result));
  if (needsPairs || pairsPage)
    (needsPairs ? joins : forGenes).push(compoundJoin(selection, await refutedKeys(context.db, result)));
  if (isRanked) joins.push(await rankJoin(context, result, selection));
  return {
    view: await VariantView.open(context, result, joins, !needsEveryRow && selection.dropsSetAside()),
    forGenes,
    forPage,
  };
}
