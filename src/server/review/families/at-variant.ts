// The family's genotypes at one of a sample's variants.
import type { Genotype } from '../../../core/variants/inheritance.js';
import { readParquet } from '../../results/parquet/duckdb.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { genotypeTable } from './join.js';
import type { Kin } from './pedigree.js';
import { MAX_WITNESSES } from './relatives-sql.js';

export interface Typed {
  genotype: Genotype;
  alt: number | null;
  depth: number | null;
}

/** By the relative's sample id. One who is not analysed, or whose reads are still being counted, is left out. */
export async function genotypesAtVariant(
  context: VariantReader,
  result: AnalysedSample,
  family: Kin[],
  variantId: string,
): Promise<Map<number, Typed>> {
  const analysed = family.filter((kin) => kin.result).slice(0, MAX_WITNESSES);
  const tables = await Promise.all(analysed.map((kin) => genotypeTable(context, result, kin)));
  const parameters = new Parameters();
  const selects = tables.flatMap((path, at) =>
    typeof path === 'string'
      ? `select ${analysed[at]!.sample.id} as sample, genotype, alt, depth from ${readParquet([path])} where id = ${parameters.add(variantId)}`
      : [],
  );
  if (selects.length === 0) return new Map();
  const rows = await context.variants.use((duckDb) =>
    duckDb.rows<Typed & { sample: number }>(selects.join(' union all '), parameters),
  );
  return new Map(rows.map(({ sample, ...typed }) => [sample, typed]));
}
