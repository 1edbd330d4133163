import type { Was } from '../../../core/contract/edits.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import type { Caller } from '../../platform/caller.js';
import { now } from '../../platform/clock.js';
import { toBit } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { fieldError } from '../../platform/errors.js';
import { notify } from '../../platform/events.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { findVariant } from '../../results/variants/query.js';

declare module '../../platform/events.js' {
  interface Events {
    /** In the decision's transaction. What it leaves as it was is undefined. */
    variantDecided: {
      sampleId: number;
      variantId: string;
      inReport?: boolean;
      comment?: string;
      caller: Caller;
    };
  }
}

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
  const saved = await editOpen(context, result.sample.id, async (context) => {
    const present = await context.db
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
    await notify(context, 'variantDecided', {
      sampleId: result.sample.id,
      variantId: variant_id,
      inReport: in_report,
      comment,
      caller,
    });
    return context.db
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
