import type { Reference } from '../../../core/analysis/reference.js';
import { CBP_CODES } from '../../../core/variants/criteria.js';
import {
  AMP_COLUMNS,
  assessAmp,
  SOMATIC_DATABASES,
  type AmpRow,
  type Tumour,
} from '../../../genomics/classification/amp.js';
import { loadTable } from '../../../genomics/sources/gene-sources.js';
import { readCivic } from '../../../genomics/sources/tables/civic.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { referenceOf } from '../../results/genes/annotators.js';
import { derivedKey, ensureDerived } from '../../results/parquet/derived.js';
import { quoteName, readParquet } from '../../results/parquet/duckdb.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import { parquetPath, type Join } from '../../results/variants/variant-view.js';
import { loadDecided, scoresOf } from './decisions.js';

const TIER_COLUMNS = ['tier', 'tier_score', ...CBP_CODES];
const BATCH_ROWS = 20_000;

export async function tumourOf(
  { config }: Pick<Services, 'config'>,
  sample: SampleRow,
  { sources }: Reference,
): Promise<Tumour> {
  const civic = await loadTable(sources, 'civic', readCivic, config.home);
  return {
    type: sample.tumour_type,
    cancerGenes:
      civic &&
      new Map(civic.map(({ symbol, facts }) => [symbol ?? '', facts.filter(({ isCategory }) => isCategory)])),
  };
}

/** The tier columns of a somatic sample, with the scores that reviewers have changed. `ownTier` is SQL for the laboratory's. */
async function tiersJoin(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  ownTier: string,
): Promise<Join> {
  const { sample, run } = result;
  if (sample.type_vc !== 'somat') return { columns: { best_tier: 'null::BIGINT' }, clause: '' };
  const reference = await referenceOf(services, sample);
  const decided = new Map(
    [...(await loadDecided(services.db, result))].map(([key, each]) => [key, scoresOf(each)]),
  );
  const civic = reference.sources.filter(({ kind }) => kind === 'civic');
  const key = derivedKey(run.storage_prefix, 'tiers', [AMP_COLUMNS, sample.tumour_type, civic, [...decided]]);

  async function* rows(signal: AbortSignal) {
    const tumour = await tumourOf(services, sample, reference);
    const stored = fromJson(run.columns);
    const columns = [...AMP_COLUMNS, ...SOMATIC_DATABASES.filter((name) => name in stored)]
      .map((name) => (name in stored ? quoteName(name) : `null as ${quoteName(name)}`))
      .join(', ');
    const file = readParquet([await parquetPath(services, result)]);
    for (let from = 0; from < run.variants_count; from += BATCH_ROWS) {
      const query = `select ordinal, id, ${columns} from ${file} where ordinal >= ${from} and ordinal < ${from + BATCH_ROWS}`;
      const batch = await services.variants.use(
        (duckDb) => duckDb.rows<AmpRow & { ordinal: number; id: string }>(query),
        signal,
      );
      yield batch.map((row) => {
        const { tier, tierScore, scores } = assessAmp(row, tumour, decided.get(row.id));
        return { ordinal: row.ordinal, tier, tier_score: tierScore, ...scores };
      });
    }
  }
  const columns = Object.fromEntries(['ordinal', ...TIER_COLUMNS].map((name) => [name, 'integer' as const]));
  const path = await services.variants.background.run(key, (signal) =>
    ensureDerived(services, key, { columns, rows }, signal),
  );
  return {
    columns: {
      ...Object.fromEntries(TIER_COLUMNS.map((name) => [name, `tiers.${name}`])),
      best_tier: `least(tiers.tier, ${ownTier})`,
    },
    clause: `left join ${readParquet([path])} tiers on tiers.ordinal = stored.ordinal`,
  };
}

export const tierColumns: ColumnProvider = {
  fills: columnsFrom('tier'),
  reads: ['xMD_relevance'],
  join: (context, { result, earlier }) => tiersJoin(context, result, earlier.xMD_relevance ?? 'null'),
};
