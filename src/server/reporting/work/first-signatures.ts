// A first signature lapses when the report's words change. Only the whole draft can tell, which is too slow to put
// together for every row of a list, so the answer is kept for as long as what the draft is made from stays the same.
import { VaryaError } from '../../../core/errors.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { AccessedRecords } from '../../platform/accessed-records.js';
import { now } from '../../platform/clock.js';
import { toBit } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Context } from '../../platform/requests/handler.js';
import { resultOf } from '../../results/published/results.js';
import { gatherReport } from '../checks/open-points.js';
import { reportSettings } from '../drafts/content.js';
import { loadNotes } from '../drafts/notes.js';
import { standingSignature } from '../signing/signatures.js';

/** A draft also rests on what is not its own, such as a relative's result. So old answers are renewed, a few at a time. */
const TRUSTED_MS = 60_000;
const RENEWED_PER_CALL = 2;

async function stands(context: Context, sample: SampleRow): Promise<boolean> {
  try {
    return standingSignature(await gatherReport(context, sample)) !== null;
  } catch (error) {
    // One draft that cannot be read must not take the list down. Nobody could sign it as it is.
    if (!(error instanceof VaryaError)) context.log.error({ err: error }, 'Could not read a draft');
    return false;
  }
}

/** Brings `first_signature_checks` up to date for these samples, or for all that the caller sees. */
export async function checkFirstSignatures(outer: Context, ids?: number[]): Promise<void> {
  // The caller is shown none of these drafts, so the audit trail is not told that they were opened.
  const context = { ...outer, accessed: new AccessedRecords() };
  const { db } = context;
  const signedOnce = await visibleSamples(context)
    .innerJoin('reviews', 'reviews.sample_id', 'samples.id')
    .leftJoin('first_signature_checks as checks', 'checks.sample_id', 'samples.id')
    .selectAll('samples')
    .select(['checks.basis', 'checks.checked'])
    .where('samples.status', '=', 'open')
    .where('reviews.first_signature', 'is not', null)
    .$if(ids !== undefined, (query) => query.where('samples.id', 'in', ids!))
    .orderBy('checks.checked')
    .execute();

  let renewals = RENEWED_PER_CALL;
  for (const { basis: earlier, checked, ...sample } of signedOnce) {
    const result = await resultOf(context, sample);
    const notes = await loadNotes(db, sample, result);
    if (!notes.firstSignature) continue;
    const basis = digestOf([sample, notes, await reportSettings(context, sample, result)]);
    const isOld = (checked ?? '') < now(context, -TRUSTED_MS);
    if (basis === earlier && !(isOld && renewals-- > 0)) continue;
    const check = {
      signer_id: notes.firstSignature.signature.user_id,
      stands: toBit(await stands(context, sample)),
      basis,
      checked: now(context),
    };
    await db
      .insertInto('first_signature_checks')
      .values({ sample_id: sample.id, ...check })
      .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(check))
      .execute();
  }
}
