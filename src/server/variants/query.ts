import type { VariantRow } from '../../core/variants/variant.js';
import type { AnalysedSample } from '../analyses/results.js';
import type { Context } from '../http/handler.js';
import { quoteName } from './duckdb.js';
import { Parameters } from './engine.js';
import type { Selection } from './selection.js';
import { variantView } from './variant-view.js';

interface PageRequest {
  offset: number;
  limit: number;
  /** Only the variants with these keys. */
  ids?: string[];
  withTranscripts?: boolean;
  withCohort?: boolean;
  signal?: AbortSignal;
}

/** A page of a sample's variants, and how many match in all. */
export async function queryVariants(
  context: Context,
  result: AnalysedSample,
  selection: Selection,
  { offset, limit, ids, withTranscripts, withCohort, signal }: PageRequest,
): Promise<{ count: number; rows: VariantRow[] }> {
  const keys = Object.keys(selection.columns);
  const createView = await variantView(context, result, withCohort ? keys : selection.needs);
  const selected = ['id', ...keys, ...(withTranscripts ? ['transcripts', 'evidence'] : [])].map(quoteName);
  const parameters = new Parameters();
  const byKey = ids ? ` and id in (${[...ids, ''].map((id) => parameters.add(id)).join(', ')})` : '';
  const matching = `from variants where ${selection.where(parameters)}${byKey}`;

  return context.variants.use(async (bench) => {
    await createView(bench);
    // Rows are chosen by the few columns that decide, and only the page's are then read whole.
    const page = await bench.rows<{ ordinal: number }>(
      `select ordinal ${matching} order by ${selection.orderBy} limit ${limit} offset ${offset}`,
      parameters,
    );
    const isLastPage = page.length < limit && (page.length > 0 || offset === 0);
    const [{ count = 0 } = {}] = isLastPage
      ? [{ count: offset + page.length }]
      : await bench.rows<{ count: number }>(`select count(*) as count ${matching}`, parameters);
    if (page.length === 0) return { count, rows: [] };

    const ordinals = page.map(({ ordinal }) => ordinal).join(', ');
    const rows = await bench.rows<VariantRow>(
      `select ${selected.join(', ')} from variants where ordinal in (${ordinals}) order by list_position([${ordinals}], ordinal)`,
    );
    return { count, rows };
  }, signal);
}
