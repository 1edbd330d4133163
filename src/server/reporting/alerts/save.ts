import type { AlertSource } from '../../../core/contract/alerts.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';
import { batchesOf } from '../../review/mutations/records.js';
import type { ClassChange, Closed, Comparison } from './change.js';

/** A class that moves on within its group is the same news. A result that differs in another way is not. */
const identityOf = (source: AlertSource, { variant_key, later }: ClassChange) =>
  digestOf(source === 'result' ? [variant_key, later] : variant_key);

/** No alert is ever deleted. One that its source takes back is withdrawn, and has its review if it returns. */
export async function saveAlerts(
  services: Pick<Services, 'clock' | 'db'>,
  { sample, source, digest }: { sample: Closed; source: AlertSource; digest: string },
  comparison: Comparison,
  changes: ClassChange[],
): Promise<void> {
  const { sample_id, report_id } = sample;
  const standing = await services.db
    .selectFrom('alerts')
    .select(['id', 'variant_key', 'created'])
    .where((eb) => eb.and({ sample_id, report_id, source }))
    .where('withdrawn', 'is', null)
    .execute();
  const spent = new Set<number>();
  for (const alert of standing) if ((await comparison.hasSpokenSince?.(alert)) ?? true) spent.add(alert.id);

  await runChange(services, async ({ db }) => {
    await db
      .insertInto('alert_checks')
      .values({ sample_id, source, digest })
      .onConflict((conflict) => conflict.columns(['sample_id', 'source']).doUpdateSet({ digest }))
      .execute();
    const common = { sample_id, report_id, source, created: now(services) };
    for (const batch of batchesOf(changes)) {
      const kept = await db
        .insertInto('alerts')
        .values(batch.map((change) => ({ ...change, ...common, key_hash: identityOf(source, change) })))
        .onConflict((conflict) =>
          conflict
            .columns(['sample_id', 'report_id', 'source', 'key_hash', 'kind'])
            .doUpdateSet((eb) => ({ later: eb.ref('excluded.later'), withdrawn: null })),
        )
        .returning('id')
        .execute();
      for (const { id } of kept) spent.delete(id);
    }
    for (const ids of batchesOf([...spent]))
      await db
        .updateTable('alerts')
        .set({ withdrawn: now(services) })
        .where('id', 'in', ids)
        .execute();
  });
}
