import type { CoverageRow } from '../../core/analysis/coverage.js';
import type { Qc } from '../../core/analysis/qc.js';
import type { VariantRow } from '../../core/variants/variant.js';
import { COVERAGE_FILES, readCoverageTable } from '../../pipeline/coverage/tables.js';
import { RESULT_FILES } from '../../pipeline/job.js';
import type { Provenance } from '../../pipeline/provenance.js';
import { readQuality } from '../analyses/quality.js';
import { readResultJson, resultFileKey, resultFileNames, type AnalysedSample } from '../analyses/results.js';
import { fromJson } from '../database/values.js';
import type { Context } from '../http/handler.js';
import { requireProject } from '../projects/access.js';
import type { SampleRow } from '../samples/access.js';
import { now } from '../services.js';
import { queryVariants } from '../variants/query.js';
import { Selection } from '../variants/selection.js';
import { variantView } from '../variants/variant-view.js';

/** The first rows of a list that may be too long to print, and how many there are in all. */
export interface Excerpt<Row> {
  rows: Row[];
  count: number;
}

/** Everything that a report says, apart from how it is laid out. */
export interface ReportContent {
  sample: SampleRow;
  projectName: string;
  panelName: string;
  assembly: string;
  analysed: string;
  issued: string;
  variantsCount: number;
  /** What a reviewer has put in the report. */
  included: VariantRow[];
  /** The keys of included variants that this result does not have. */
  noLongerCalled: string[];
  /** Those that ClinVar calls pathogenic or disputes, and those that change a protein. */
  candidates: Excerpt<VariantRow>;
  /** Null where ClinVar was not loaded. */
  significances: { significance: string | null; genes: string[]; count: number }[] | null;
  qc: Qc;
  gaps: Excerpt<CoverageRow<'gaps'>> | null;
  provenance: Provenance;
  sources: Record<string, string>;
}

const MAX_CANDIDATES = 60;
const MAX_INCLUDED = 1000;
const MAX_GAPS = 40;
const MAX_GENES_NAMED = 8;

/** In order of urgency. Each leaves out a source that is not loaded, where it would match every variant. */
const CANDIDATE_FILTERS = [
  { source: 'clinvar', filter: 'clinvar in (Pathogenic, Likely_pathogenic) or clinvar ~ conflicting' },
  { source: 'genes', filter: 'worst_impact >= MODERATE' },
];

async function findCandidates(context: Context, result: AnalysedSample): Promise<Excerpt<VariantRow>> {
  const sources = fromJson(result.run.sources);
  const filters = CANDIDATE_FILTERS.filter(({ source }) => source in sources).map(
    ({ filter }) => `(${filter})`,
  );
  const candidates: Excerpt<VariantRow> = { rows: [], count: 0 };
  const query = (filter: string, limit: number) =>
    queryVariants(context, result, new Selection(result, { filter, ordering: ['-worst_impact'] }), {
      offset: 0,
      limit,
    });
  for (const filter of filters) {
    const { rows } = await query(`in_report = false and ${filter}`, MAX_CANDIDATES);
    candidates.rows.push(...rows.filter((row) => !candidates.rows.some(({ id }) => id === row.id)));
  }
  if (filters.length > 0)
    candidates.count = (await query(`in_report = false and (${filters.join(' or ')})`, 1)).count;
  return { ...candidates, rows: candidates.rows.slice(0, MAX_CANDIDATES) };
}

async function countSignificances(
  context: Context,
  result: AnalysedSample,
): Promise<ReportContent['significances']> {
  if (!('clinvar' in fromJson(result.run.sources))) return null;
  const createView = await variantView(context, result, []);
  return context.variants.use(async (bench) => {
    await createView(bench);
    return bench.rows(`
      select "clinvar_CLNSIG" as significance, count(*) as count,
        coalesce(list_sort(list_distinct(list(gene)))[1:${MAX_GENES_NAMED + 1}], []) as genes
      from variants group by 1 order by 1 desc nulls last`);
  });
}

/** Gaps that hide known pathogenic variants come first, then the longest. */
async function worstGaps({ storage }: Context, result: AnalysedSample): Promise<ReportContent['gaps']> {
  if (!resultFileNames(result).includes(COVERAGE_FILES.gaps)) return null;
  const gaps: Excerpt<CoverageRow<'gaps'>> = { rows: [], count: 0 };
  for await (const batch of readCoverageTable<'gaps'>(
    await storage.localPath(resultFileKey(result, COVERAGE_FILES.gaps)),
  )) {
    gaps.count += batch.length;
    gaps.rows = [...gaps.rows, ...batch]
      .sort((a, b) => (b.pathogenic_count ?? 0) - (a.pathogenic_count ?? 0) || b.bases - a.bases)
      .slice(0, MAX_GAPS);
  }
  return gaps;
}

export async function gatherReport(context: Context, result: AnalysedSample): Promise<ReportContent> {
  const { sample, analysis, run } = result;
  const selection = new Selection(result, { filter: 'in_report = true' });
  const { rows: included } = await queryVariants(context, result, selection, {
    offset: 0,
    limit: MAX_INCLUDED,
  });
  const chosen = await context.db
    .selectFrom('decisions')
    .select('variant_key')
    .where((eb) => eb.and({ sample_id: sample.id, assembly: analysis.assembly, in_report: 1 }))
    .execute();
  return {
    sample,
    projectName: (await requireProject(context, sample.project_id)).name,
    panelName: analysis.panel_name,
    assembly: analysis.assembly,
    analysed: analysis.created,
    issued: now(context),
    variantsCount: run.variants_count,
    included,
    noLongerCalled: chosen
      .map(({ variant_key }) => variant_key)
      .filter((key) => !included.some(({ id }) => id === key)),
    candidates: await findCandidates(context, result),
    significances: await countSignificances(context, result),
    qc: await readQuality(context, result),
    gaps: await worstGaps(context, result),
    provenance: await readResultJson<Provenance>(context, result, RESULT_FILES.provenance),
    sources: fromJson(run.sources),
  };
}
