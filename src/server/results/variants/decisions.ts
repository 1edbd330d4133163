import type { Was } from '../../../core/contract/edits.js';
import { authorOf } from '../../laboratory/accounts/authorship.js';
import type { AnalysedSample } from '../analyses/results.js';
import { toBit } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { requireNoConflict } from '../../platform/http/conflicts.js';
import { fieldError } from '../../platform/http/errors.js';
import type { Context } from '../../platform/http/handler.js';
import { editOpen } from '../../reporting/reports/open-sample.js';
import { now } from '../../platform/services.js';
import { saveAnswers } from '../../reporting/signing/answers.js';
import { idOf } from '../../reporting/signing/point.js';
import { findVariant } from './query.js';

interface Decision {
  variant_id: string;
  in_report: boolean;
  comment: string;
  internal_note: string;
}

/** Changes only what is given. A variant that a reanalysis lost can still be taken out of the report. */
export async function saveDecision(
  context: Context,
  result: AnalysedSample,
  {
    variant_id,
    in_report,
    comment,
    internal_note,
    was,
  }: Pick<Decision, 'variant_id'> & Partial<Decision> & { was?: Was },
): Promise<Decision> {
  const { db, caller } = context;
  const identity = {
    sample_id: result.sample.id,
    assembly: result.analysis.assembly,
    key_hash: digestOf(variant_id),
  };
  const earlier = await db
    .selectFrom('decisions')
    .select('key_hash')
    .where((eb) => eb.and(identity))
    .executeTakeFirst();
  if (!earlier && !(await findVariant(context, result, variant_id))) {
    throw fieldError('variant_id', 'core:notFound.variant', { id: variant_id });
  }
  const changes = {
    ...(in_report !== undefined && { in_report: toBit(in_report), decided_by: 'person' as const }),
    ...(comment !== undefined && { comment, comment_by: caller.id }),
    ...(internal_note !== undefined && { internal_note, internal_note_by: caller.id }),
    user_id: caller.id,
    updated: now(context),
  };
  const author = await authorOf(context);
  const saved = await editOpen(context, result.sample.id, async (trx) => {
    const present = await trx
      .selectFrom('decisions')
      .selectAll()
      .where((eb) => eb.and(identity))
      .executeTakeFirst();
    // A script sends no `was`. It has seen its own text, and must not overwrite a colleague's.
    const own = {
      comment: present?.comment_by === caller.id ? present.comment : '',
      internal_note: present?.internal_note_by === caller.id ? present.internal_note : '',
    };
    requireNoConflict(
      { ...present, in_report: present?.in_report === 1 },
      { in_report, comment, internal_note },
      { ...own, ...was },
    );
    // Leaving it out with a comment sets it aside for that reason, and including it withdraws the reason.
    if (in_report || (in_report === false && comment)) {
      const point = idOf({ kind: 'variant', subject: variant_id });
      const reason = in_report ? '' : (comment ?? '');
      const answer = { point, basis: null, reason, filled_by: '', author, created: changes.updated };
      await saveAnswers(trx, result.sample.id, [answer]);
    }
    return trx
      .insertInto('decisions')
      .values({
        ...identity,
        variant_key: variant_id,
        in_report: 0,
        decided_by: 'nobody',
        comment: '',
        ...changes,
      })
      .onConflict((conflict) => conflict.columns(['sample_id', 'assembly', 'key_hash']).doUpdateSet(changes))
      .returningAll()
      .executeTakeFirstOrThrow();
  });
  return {
    variant_id,
    in_report: saved.in_report === 1,
    comment: saved.comment,
    internal_note: saved.internal_note,
  };
}
