import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { ColumnProvider } from '../../results/variants/column-providers.js';
import { NO_JOIN, type Join } from '../../results/variants/variant-view.js';
import type { Outcome } from './tables.js';

export async function loadOutcome(
  db: Database,
  { sample, run }: AnalysedSample,
): Promise<(Outcome & { created: string }) | undefined> {
  const row = await db
    .selectFrom('interpretations')
    .select(['outcome', 'created'])
    .where((eb) => eb.and({ sample_id: sample.id, annotation_run_id: run.id }))
    .executeTakeFirst();
  return row && { ...fromJson(row.outcome), created: row.created };
}

/** `ai_review`, and the zygosity that `report_high_ab` gives. In a tumour a high balance is no genotype. */
export function outcomeJoin({ sample }: AnalysedSample, outcome: Outcome | undefined): Join {
  if (outcome?.status !== 'done') return NO_JOIN;
  const highAb = sample.type_vc === 'germ' ? outcome.settings.report_high_ab : undefined;
  const isRaised = `stored.hz = 'het' and stored.ab > ${Number(highAb)}`;
  const flagged = outcome.flagged.map(({ variant_id, reasons }) => ({
    variant_id,
    reasons: reasons.join('&'),
  }));
  return {
    columns: {
      ai_review: 'flagged.reasons',
      ...(highAb !== undefined && {
        hz: `case when ${isRaised} then 'hom' else stored.hz end`,
        flags: `case when ${isRaised} then concat_ws('&', stored.flags, 'high_ab') else stored.flags end`,
      }),
    },
    keys: flagged.map(({ variant_id }) => variant_id),
    clause: 'left join flagged on flagged.variant_id = stored.id',
    prepare: (duckDb) => duckDb.addTable('flagged', { variant_id: 'text', reasons: 'text' }, flagged),
  };
}

export const outcomeColumns: ColumnProvider = {
  fills: ['ai_review'],
  isAlwaysJoined: true,
  join: async ({ db }, { result }) => outcomeJoin(result, await loadOutcome(db, result)),
};
