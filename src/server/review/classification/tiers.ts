import { columnOf } from '../../../core/format/variant-cell.js';
import type { Message } from '../../../core/i18n/translate.js';
import { CBP_CODES } from '../../../core/variants/criteria.js';
import { SOMATIC_DATABASES } from '../../../genomics/classification/amp.js';
import { SOMATIC_COLUMNS, type SomaticRow } from '../../../genomics/classification/oncogenicity-rules.js';
import { assessSomatic, type SomaticAssessment } from '../../../genomics/classification/oncogenicity.js';
import type { Tumour } from '../../../genomics/classification/tumour-evidence.js';
import { withTerms } from '../../../genomics/sources/reader.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { referenceOf } from '../../results/genes/annotators.js';
import { derivedKey, ensureDerived } from '../../results/parquet/derived.js';
import { quoteName, readParquet } from '../../results/parquet/duckdb.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import { parquetPath, type Join } from '../../results/variants/variant-view.js';
import { loadDecided, scoresOf, type Decided } from './decisions.js';
import { knowledgeSources, tumourOf, loadKnowledge } from './knowledge.js';
import { tumourTypeDoubt } from './somatic-cautions.js';

const TIER_COLUMNS = ['tier', 'tier_score', ...CBP_CODES, 'oncogenicity', 'oncogenicity_score'];
const BATCH_ROWS = 20_000;

/** Assesses rows of a result. One that was stored before a source was known says nothing of it. */
export function assessStored(
  { run }: AnalysedSample,
  tumour: Tumour,
): (row: SomaticRow, decided?: Decided) => SomaticAssessment {
  const knowsHotspots = 'cancer_hotspot' in fromJson(run.columns);
  return (row, decided) =>
    assessSomatic(
      knowsHotspots ? row : { ...row, not_loaded: withTerms(row.not_loaded, ['cancer_hotspots']) },
      tumour,
      { amp: scoresOf(decided), oncogenicity: decided?.oncogenicity },
    );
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
  const decided = await loadDecided(services.db, result);
  const inputs = [SOMATIC_COLUMNS, sample.tumour_type, knowledgeSources(reference.sources), [...decided]];
  const key = derivedKey(run.storage_prefix, 'tiers', inputs);

  async function* rows(signal: AbortSignal) {
    const assess = assessStored(result, await tumourOf(services, sample));
    const stored = fromJson(run.columns);
    const columns = [...SOMATIC_COLUMNS, ...SOMATIC_DATABASES.filter((name) => name in stored)]
      .map((name) => (name in stored ? quoteName(name) : `null as ${quoteName(name)}`))
      .join(', ');
    const file = readParquet([await parquetPath(services, result)]);
    for (let from = 0; from < run.variants_count; from += BATCH_ROWS) {
      const query = `select ordinal, id, ${columns} from ${file} where ordinal >= ${from} and ordinal < ${from + BATCH_ROWS}`;
      const batch = await services.variants.use(
        (duckDb) => duckDb.rows<SomaticRow & { ordinal: number; id: string }>(query),
        signal,
      );
      yield batch.map((row) => {
        const { amp, oncogenicity } = assess(row, decided.get(row.id));
        return {
          ordinal: row.ordinal,
          tier: amp.tier,
          tier_score: amp.tierScore,
          ...amp.scores,
          oncogenicity: oncogenicity?.oncogenicity,
          oncogenicity_score: oncogenicity?.points,
        };
      });
    }
  }
  const columns = Object.fromEntries(
    ['ordinal', ...TIER_COLUMNS].map((name) => [name, columnOf(name)?.type ?? 'integer']),
  );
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

/** A type that was given and cannot be used lowers tiers unseen. */
async function typeNotices(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  sample: SampleRow,
): Promise<Message[]> {
  const { type_vc, tumour_type: type } = sample;
  if (type_vc !== 'somat' || !type) return [];
  const { sources } = await referenceOf(services, sample);
  const doubt = tumourTypeDoubt({ type, knowledge: await loadKnowledge(services.config.home, sources) });
  return doubt ? [doubt] : [];
}

export const tierColumns: ColumnProvider = {
  fills: columnsFrom('tier'),
  reads: ['xMD_relevance'],
  async join(context, { result, selection, earlier }) {
    selection.notices.push(...(await typeNotices(context, result.sample)));
    return tiersJoin(context, result, earlier.xMD_relevance ?? 'null');
  },
};
