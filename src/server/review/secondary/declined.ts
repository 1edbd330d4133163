// What is kept out of sight for a patient who has declined secondary findings. Whole genes are hidden, so that what
// remains does not tell whether there was anything to hide.
import { SECONDARY_GENES } from '../../../genomics/secondary/list.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { quoteText, readParquet } from '../../results/parquet/duckdb.js';
import { loadResults, type AnalysedSample } from '../../results/published/results.js';
import { parquetPath, NO_JOIN, type Join } from '../../results/variants/variant-view.js';
import { withheldVariants } from '../decisions/withheld.js';
import { secondaryScope } from './scope.js';

export interface Hidden {
  genes: string[];
  /** SQL over a result's stored columns. It is never null. */
  condition: string;
}

type Reader = Pick<Services, 'config' | 'db' | 'storage'>;
type RowReader = Reader & Pick<Services, 'storage' | 'variants'>;

export const hasDeclined = (sample: Pick<SampleRow, 'patient'>): boolean =>
  patientOf(sample).secondary_choice === 'declined';

const listOf = (texts: string[]) => `[${texts.map(quoteText).join(', ')}]::VARCHAR[]`;
const isAmong = (value: string, texts: string[]) =>
  `${value} in (${['', ...texts].map(quoteText).join(', ')})`;

/** A person has judged these to answer the referral. */
async function includedByHand(db: Database, { sample, analysis }: AnalysedSample): Promise<string[]> {
  const rows = await db
    .selectFrom('decisions')
    .select('variant_key')
    .where((eb) =>
      eb.and({ sample_id: sample.id, assembly: analysis.assembly, in_report: 1, decided_by: 'person' }),
    )
    .execute();
  return rows.map(({ variant_key }) => variant_key);
}

/** An event that also takes another gene may explain the referral, and stays. */
function liesIn(genes: string[], { run }: AnalysedSample): string {
  const inGene = isAmong('gene', genes);
  if (!('genes' in fromJson(run.columns))) return inGene;
  return `(${inGene} and (regexp_full_match(alt, '[A-Za-z]*') or list_has_all(${listOf(genes)}, string_split(genes, '&'))))`;
}

/** Null unless the patient has declined. */
export async function hiddenOf(services: Reader, result: AnalysedSample): Promise<Hidden | null> {
  const { sample, analysis } = result;
  if (!hasDeclined(sample)) return null;
  const { genes, named } = await secondaryScope(services, result);
  const included = await includedByHand(services.db, result);
  const marked = (await withheldVariants(services.db, [sample.id])).flatMap(({ assembly, variant_key }) =>
    assembly === analysis.assembly ? variant_key : [],
  );
  const byRule = analysis.is_paired
    ? `somatic_status in ('germline', 'loh') and (${isAmong('gene', SECONDARY_GENES)} or ${isAmong('id', included)}
        or "clinvar_CLNSIG" ilike '%pathogenic%')`
    : `${liesIn(genes, result)} and not ${isAmong('id', included)}`;
  // No mark hides a gene that the referral names.
  const byMark =
    marked.length > 0 ? `${isAmong('id', marked)} and not ${isAmong("coalesce(gene, '-')", named)}` : 'false';
  return { genes, condition: `coalesce((${byMark}) or (${byRule}), false)` };
}

/** For a view that is opened without the column providers. */
export async function hidingJoin(services: Reader, result: AnalysedSample): Promise<Join> {
  return { ...NO_JOIN, hides: (await hiddenOf(services, result))?.condition };
}

export interface HiddenRow {
  id: string;
  chrom: string;
  pos: number;
  ref: string;
  gene: string | null;
  alt: string;
}

export async function hiddenRows(services: RowReader, result: AnalysedSample): Promise<HiddenRow[]> {
  const hidden = await hiddenOf(services, result);
  if (!hidden) return [];
  const file = readParquet([await parquetPath(services, result)]);
  return services.variants.use((duckDb) =>
    duckDb.rows<HiddenRow>(
      `select id, chrom, pos, ref, alt, gene from ${file} where ${hidden.condition} order by ordinal`,
    ),
  );
}

export async function hiddenKeys(services: RowReader, result: AnalysedSample | null): Promise<Set<string>> {
  return new Set(result ? (await hiddenRows(services, result)).map(({ id }) => id) : []);
}

/** The current results of those of these samples whose patients have declined. */
export async function declinedAmong(db: Database, sampleIds: number[]): Promise<AnalysedSample[]> {
  const wanted = new Set(sampleIds);
  const found = await db
    .selectFrom('samples')
    .selectAll()
    .where('patient', 'like', '%"declined"%' as SampleRow['patient'])
    .execute();
  const samples = found.filter((sample) => wanted.has(sample.id) && hasDeclined(sample));
  if (samples.length === 0) return [];
  const results = await loadResults(
    db,
    samples.map(({ annotation_run_id }) => annotation_run_id ?? 0),
  );
  return samples.flatMap((sample) => {
    const result = results.get(sample.annotation_run_id ?? 0);
    return result ? { ...result, sample } : [];
  });
}

/** SQL that holds for the hidden rows of `runFiles`. */
export async function hiddenInRuns(services: Reader, declined: AnalysedSample[]): Promise<string> {
  const runsByCondition = new Map<string, number[]>();
  for (const result of declined) {
    const { condition = 'false' } = (await hiddenOf(services, result)) ?? {};
    runsByCondition.set(condition, [...(runsByCondition.get(condition) ?? []), result.run.id]);
  }
  const cases = [...runsByCondition].map(
    ([condition, runs]) => `when run in (${runs.join(', ')}) then ${condition}`,
  );
  return cases.length > 0 ? `(case ${cases.join(' ')} else false end)` : 'false';
}
