import { raiseAlertsOf } from '../../reporting/alerts/refresh.js';
import { interpretSample } from '../../review/interpretation/interpret.js';
import type { Requester } from '../../platform/jobs/queue.js';
import { queueSexJob } from './follow-sex.js';
import { lockRow } from './results.js';
import { withWaiting } from './waiting.js';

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
    await interpretSample(context, sampleId, context.caller.id);
  if (await queueSexJob(context, sampleId)) context.jobs.wake();
}
