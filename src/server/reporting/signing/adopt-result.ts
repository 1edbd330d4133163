import { notify } from '../../platform/events.js';
import type { Requester } from '../../platform/jobs/queue.js';
import { queueFollowUp } from '../../results/analyses/follow-up.js';
import { lockRow } from '../../results/published/results.js';
import { withWaiting } from '../../results/published/waiting.js';
import { raiseAlertsOf } from '../alerts/refresh.js';

/** In the transaction that reopens a sample, once its status is open: the result that waited becomes its own. */
export async function adoptWaitingResult(context: Requester, sampleId: number): Promise<void> {
  const { db } = context;
  // The last moment at which the signed report's findings and the waiting result are both at hand.
  await raiseAlertsOf(context, sampleId);
  const sample = await lockRow(db, sampleId);
  const { annotation_run_id, reference } = await withWaiting(db, sample);
  await db.updateTable('samples').set({ annotation_run_id, reference }).where('id', '=', sampleId).execute();
  await db.deleteFrom('waiting_results').where('sample_id', '=', sampleId).execute();
  if (annotation_run_id !== sample.annotation_run_id)
    await notify(context, 'resultChanged', { sampleId, userId: context.caller.id });
  await queueFollowUp(context, sampleId);
}
