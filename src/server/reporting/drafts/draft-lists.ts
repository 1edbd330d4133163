// What only a draft shows: variants that no person has judged yet.
import { REPEAT } from '../../../core/findings/repeat.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { VariantView } from '../../results/variants/variant-view.js';
import { hidingJoin } from '../../review/secondary/declined.js';
import type { Excerpt } from './content.js';

export interface DraftLists {
  /** Those that ClinVar calls pathogenic or disputes, and those that change a protein. */
  candidates: Excerpt<VariantRow>;
  /** Null where ClinVar was not loaded. `isUnknown` are the findings that were not looked up in it. */
  significances: { significance: string | null; isUnknown: boolean; genes: string[]; count: number }[] | null;
}

const MAX_CANDIDATES = 60;
export const MAX_GENES_NAMED = 8;

/** In order of urgency. Each leaves out a source that is not loaded, where it would match every variant. */
const CANDIDATE_FILTERS = [
  { source: 'clinvar', filter: 'clinvar in (Pathogenic, Likely_pathogenic) or clinvar ~ conflicting' },
  { source: 'genes', filter: 'worst_impact >= MODERATE' },
];

async function findCandidates(
  context: VariantReader,
  result: AnalysedSample,
  hidesInherited: boolean,
): Promise<Excerpt<VariantRow>> {
  const sources = fromJson(result.run.sources);
  const filters = CANDIDATE_FILTERS.filter(({ source }) => source in sources).map(
    // A measurement has its own section, and no source would drop it.
    ({ filter }) => `(has pos and (${filter}))`,
  );
  const candidates: Excerpt<VariantRow> = { rows: [], count: 0 };
  const query = (filter: string, limit: number) =>
    queryVariants(
      context,
      result,
      new Selection(result, {
        filter: hidesInherited ? `${filter} and flags != in_normal` : filter,
        ordering: ['-worst_impact'],
      }),
      {
        offset: 0,
        limit,
        isPlain: true,
      },
    );
  for (const filter of filters) {
    const { rows } = await query(`in_report = false and ${filter}`, MAX_CANDIDATES);
    candidates.rows.push(...rows.filter((row) => !candidates.rows.some(({ id }) => id === row.id)));
  }
  if (filters.length > 0)
    candidates.count = (await query(`in_report = false and (${filters.join(' or ')})`, 1)).count;
  return { ...candidates, rows: candidates.rows.slice(0, MAX_CANDIDATES) };
}

async function countSignificances(
  context: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  hidesInherited: boolean,
): Promise<DraftLists['significances']> {
  if (!('clinvar' in fromJson(result.run.sources))) return null;
  const view = await VariantView.open(context, result, [await hidingJoin(context, result)]);
  return context.variants.use(async (duckDb) => {
    await view.create(duckDb);
    return duckDb.rows(`
      select "clinvar_CLNSIG" as significance,
        "clinvar_CLNSIG" is null and contains(coalesce(not_loaded, ''), 'clinvar') as "isUnknown", count(*) as count,
        coalesce(list_sort(list_distinct(flatten(list(
          case when kind = '${STRUCTURAL.name}' then string_split(genes, '&') else [gene] end))))[1:${MAX_GENES_NAMED + 1}], []) as genes
      from variants where kind <> '${REPEAT.name}' and pos is not null
        ${hidesInherited ? `and not contains(coalesce(flags, ''), 'in_normal')` : ''}
      group by 1, 2 order by 1 desc nulls last, 2`);
  });
}

/** `withheld` are the keys of secondary findings that the patient has not agreed to be told. */
export async function gatherDraftLists(
  context: VariantReader,
  result: AnalysedSample,
  withheld: string[],
  hasConsent: boolean,
): Promise<DraftLists> {
  const hidesInherited = result.analysis.is_paired === 1 && !hasConsent;
  const { rows, count } = await findCandidates(context, result, hidesInherited);
  const shown = rows.filter(({ id }) => !withheld.includes(id));
  return {
    candidates: { rows: shown, count: count - (rows.length - shown.length) },
    significances: await countSignificances(context, result, hidesInherited),
  };
}
