import type { AnalysedSample } from '../published/results.js';
import { planJoins, type JoinStage, type VariantReader } from './column-providers.js';
import { Selection } from './selection.js';
import { VariantView, type Join } from './variant-view.js';

/**
 * Opens the view that a selection reads. Of the joins for the `shown` columns, those that choosing and sorting do not
 * need come apart, since a page's rows and their genes are far fewer.
 */
export async function openView(
  context: VariantReader,
  result: AnalysedSample,
  selection: Selection,
  shown: string[],
  { needsEveryRow = false } = {},
): Promise<{ view: VariantView; forGenes: Join[]; forPage: Join[] }> {
  await selection.resolveGenes(context);
  await selection.checkValues(context);
  const joins: Record<JoinStage, Join[]> = { choosing: [], genes: [], page: [] };
  const earlier: Record<string, string> = {};
  for (const { provider, stage } of planJoins(context.columnProviders, selection.needs, shown)) {
    const join = await provider.join(context, { result, selection, stage, earlier });
    // A join may also replace a stored column, for some samples only.
    const isNeeded = selection.needs.some((key) => key in join.columns);
    joins[isNeeded ? 'choosing' : stage].push(join);
    Object.assign(earlier, join.columns);
  }
  return {
    view: await VariantView.open(
      context,
      result,
      joins.choosing,
      !needsEveryRow && selection.dropsSetAside(),
    ),
    forGenes: joins.genes,
    forPage: joins.page,
  };
}
