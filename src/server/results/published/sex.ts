// A result against the sex that its sample has now.
import type { Sex } from '../../../core/analysis/kinds.js';
import { isOnY } from '../../../genomics/quality/coverage-plan.js';
import { COVERAGE_FILES, readCoverageTable } from '../../../pipeline/coverage/tables.js';
import { fromJson, toBit } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { runFiles } from '../parquet/run-files.js';
import { resultFileKey, type Result } from './results.js';

async function hasTargetsOnY({ storage }: Pick<Services, 'storage'>, result: Result): Promise<boolean> {
  for (const name of [COVERAGE_FILES.targets, COVERAGE_FILES.genes])
    for await (const rows of readCoverageTable(await storage.localPath(resultFileKey(result, name))))
      if (rows.some(isOnY)) return true;
  return false;
}

async function hasCallsOnXOrY(
  services: Pick<Services, 'storage' | 'variants'>,
  { run }: Result,
): Promise<boolean> {
  const calls = await runFiles(services, [{ run: run.id, storage_prefix: run.storage_prefix }]);
  const query = `select id from ${calls} where contig in ('X', 'Y') limit 1`;
  return (await services.variants.use((duckDb) => duckDb.rows(query))).length > 0;
}

/** The sex decides the genotypes on X and Y, and whether an unread Y is a gap. An imported VCF's stand as they came. */
async function dependsOnSex(
  services: Pick<Services, 'db' | 'storage' | 'variants'>,
  result: Result,
): Promise<boolean> {
  const { analysis } = result;
  if (analysis.depends_on_sex !== null) return analysis.depends_on_sex === 1;
  const hasReads = fromJson(analysis.qc_summary).total_reads !== null;
  const depends =
    hasReads && ((await hasCallsOnXOrY(services, result)) || (await hasTargetsOnY(services, result)));
  await services.db
    .updateTable('analyses')
    .set({ depends_on_sex: toBit(depends) })
    .where('id', '=', analysis.id)
    .execute();
  return depends;
}

/** Whether the result's calls or gaps could be others for this sex. */
export async function isForOtherSex(
  services: Pick<Services, 'db' | 'storage' | 'variants'>,
  result: Result,
  sex: Sex,
): Promise<boolean> {
  return result.analysis.sex !== sex && dependsOnSex(services, result);
}
