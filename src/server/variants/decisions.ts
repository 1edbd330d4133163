import type { AnalysedSample } from '../analyses/results.js';
import { toBit } from '../database/values.js';
import { digestOf } from '../digest.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { editOpen } from '../reports/open-sample.js';
import { now } from '../services.js';
import { findVariant } from './query.js';

interface Decision {
  variant_id: string;
  in_report: boolean;
  comment: string;
}

/** Changes only what is given. A variant that a reanalysis lost can still be taken out of the report. */
export async function saveDecision(
  context: Context,
  result: AnalysedSample,
  { variant_id, in_report, comment }: Pick<Decision, 'variant_id'> & Partial<Decision>,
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
    ...(comment !== undefined && { comment }),
    user_id: caller.id,
    updated: now(context),
  };
  const saved = await editOpen(context, result.sample.id, (trx) =>
    trx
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
      .executeTakeFirstOrThrow(),
  );
  return { variant_id, in_report: saved.in_report === 1, comment: saved.comment };
}
