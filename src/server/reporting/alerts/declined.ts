import type { Services } from '../../platform/services.js';
import { declinedAmong, hiddenKeys, hiddenOf } from '../../review/secondary/declined.js';

/**
 * The ids of alerts about what a patient has declined to know. They are kept, for a patient who decides otherwise.
 * One about a result that still waits has no row to go by, and so goes by its gene.
 */
export async function declinedAlerts(
  services: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  sampleId?: number,
): Promise<number[]> {
  const { db } = services;
  const alerted = sampleId
    ? [{ sample_id: sampleId }]
    : await db.selectFrom('alerts').select('sample_id').distinct().execute();
  const ids: number[] = [];
  for (const result of await declinedAmong(
    db,
    alerted.map(({ sample_id }) => sample_id),
  )) {
    const keys = await hiddenKeys(services, result);
    const { genes = [] } = (await hiddenOf(services, result)) ?? {};
    const alerts = await db
      .selectFrom('alerts')
      .select(['id', 'kind', 'gene', 'variant_key'])
      .where('sample_id', '=', result.sample.id)
      .where('variant_key', '!=', '')
      .execute();
    for (const { id, kind, gene, variant_key } of alerts)
      if (keys.has(variant_key) || (kind.startsWith('new_') && genes.includes(gene ?? ''))) ids.push(id);
  }
  return ids;
}
