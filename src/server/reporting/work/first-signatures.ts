// A first signature lapses when the report's words change. Only the whole draft can tell, which is too slow to put
// together for every row of a list, so the answer is kept for as long as what the draft is made from stays the same.
import { VaryaError } from '../../../core/errors.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { AccessedRecords } from '../../platform/accessed-records.js';
import { now } from '../../platform/clock.js';
import type { Tables } from '../../platform/database/tables.js';
import { toBit } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import type { Listener } from '../../platform/events.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { resultOf } from '../../results/published/results.js';
import { gatherReport } from '../checks/open-points.js';
import { reportSettings } from '../drafts/content.js';
import { loadNotes } from '../drafts/notes.js';
import { standingSignature } from '../signing/signatures.js';

/** A draft also rests on what is not its own, such as a relative's result. So an older answer is renewed in the background. */
const TRUSTED_MS = 10 * 60_000;

type Check = Omit<Tables['first_signature_checks'], 'stands' | 'checked'>;

/** Null where the sample has no first signature. */
async function checkFor(scope: Scope, sample: SampleRow): Promise<Check | null> {
  const result = await resultOf(scope, sample);
  const notes = await loadNotes(scope.db, sample, result);
  if (!notes.firstSignature) return null;
  const basis = digestOf([sample, notes, await reportSettings(scope, sample, result)]);
  return { sample_id: sample.id, signer_id: notes.firstSignature.signature.user_id, basis };
}

async function save(services: Pick<Services, 'clock' | 'db'>, check: Check, stands: boolean): Promise<void> {
  const row = { ...check, stands: toBit(stands), checked: now(services) };
  await services.db
    .insertInto('first_signature_checks')
    .values(row)
    .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(row))
    .execute();
}

/** One that has just been given is known to stand, so the list need not put that draft together. */
export const noteFirstSignature: Listener<'firstSigned'> = async (services, { sample, caller }) => {
  const check = await checkFor({ db: services.db, caller, accessed: new AccessedRecords() }, sample);
  if (check) await save(services, check, true);
};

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
  const signedOnce = await visibleSamples(context)
    .innerJoin('reviews', 'reviews.sample_id', 'samples.id')
    .leftJoin('first_signature_checks as checks', 'checks.sample_id', 'samples.id')
    .selectAll('samples')
    .select(['checks.basis', 'checks.checked'])
    .where('samples.status', '=', 'open')
    .where('reviews.first_signature', 'is not', null)
    .$if(ids !== undefined, (query) => query.where('samples.id', 'in', ids!))
    .execute();

  const old: { sample: SampleRow; check: Check }[] = [];
  for (const { basis, checked, ...sample } of signedOnce) {
    const check = await checkFor(context, sample);
    if (!check) continue;
    if (check.basis !== basis) await save(context, check, await stands(context, sample));
    else if (checked! < now(context, -TRUSTED_MS)) old.push({ sample, check });
  }
  if (old.length === 0) return;
  void context.variants.background.run(`first signatures for ${context.caller.id}`, async (signal) => {
    for (const { sample, check } of old) {
      const verdict = await stands(context, sample);
      // A server that is stopping has cut the draft's queries short.
      signal.throwIfAborted();
      await save(context, check, verdict);
    }
  });
}
