// The kinds of a result's findings.
import { KINDS_OF_FINDING } from '../../../core/findings/registry.js';
import { SMALL_VARIANT } from '../../../core/findings/small-variant.js';
import { STRUCTURAL } from '../../../core/findings/structural.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { quoteText, readParquet } from '../parquet/duckdb.js';
import type { Result } from '../published/results.js';
import type { ColumnProvider } from './column-providers.js';
import { NO_JOIN, parquetPath } from './variant-view.js';

/** A result from before the column `kind` holds alleles only. */
const KIND_OF_ALLELE = `case when regexp_full_match(stored.alt, '(?i)[ACGTN]*') then '${SMALL_VARIANT.name}' else '${STRUCTURAL.name}' end`;

const storesKind = ({ run }: Result) => 'kind' in fromJson(run.columns);
const kindSql = (result: Result) => (storesKind(result) ? 'stored.kind' : KIND_OF_ALLELE);

export const kindColumn: ColumnProvider = {
  fills: ['kind'],
  isAlwaysJoined: true,
  join: async (_context, { result }) =>
    storesKind(result) ? NO_JOIN : { columns: { kind: KIND_OF_ALLELE }, clause: '' },
};

type Reader = Pick<Services, 'storage' | 'variants'>;

async function distinctValues(
  services: Reader,
  result: Result,
  value: string,
  where = 'true',
): Promise<string[]> {
  const query = `select distinct ${value} as value from ${readParquet([await parquetPath(services, result)])} stored where ${where}`;
  const rows = await services.variants.use((duckDb) => duckDb.rows<{ value: string }>(query));
  return rows.map((row) => row.value);
}

export async function kindsFound(services: Reader, result: Result): Promise<Set<string>> {
  return new Set(await distinctValues(services, result, kindSql(result)));
}

/** The keys of the result's findings that another key may name too. */
export function shiftingKeys(services: Reader, result: Result): Promise<string[]> {
  const kinds = KINDS_OF_FINDING.flatMap(({ name, matching }) => (matching ? quoteText(name) : []));
  return distinctValues(services, result, 'id', `${kindSql(result)} in (${kinds.join(', ')})`);
}
