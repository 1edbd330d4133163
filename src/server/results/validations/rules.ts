import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { validations } from '../../../core/contract/validations.js';
import { runChange } from '../../platform/database/change.js';
import { fromJson, toBit } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { requireOutcome, requireValidation, type ValidationRow } from './queries.js';
import { validationView } from './views.js';

function requireAuthor({ caller }: Pick<Context, 'caller'>, { user_id }: ValidationRow): void {
  if (user_id !== caller.id) throw new HttpError(409, 'validation:notAuthor');
}

export function updateValidation(
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  { id, was, ...edits }: ParsedInputOf<typeof validations.update>,
): Promise<ReplyOf<typeof validations.update>> {
  return runChange(context, async (context) => {
    const { db } = context;
    const { status, comment, sample_type, public: isPublic } = edits;
    const update = db.updateTable('validations').where('id', '=', id);
    // Writing first makes another editor wait.
    await update.set((eb) => ({ status: eb.ref('status') })).execute();
    const row = await requireValidation(context, id);
    requireNoConflict({ ...row, public: row.public === 1 }, edits, was);
    if (status && status !== 'open') requireOutcome(row);
    if (isPublic !== undefined && toBit(isPublic) !== row.public) requireAuthor(context, row);
    const changes = {
      status,
      comment,
      sample_type,
      public: isPublic === undefined ? undefined : toBit(isPublic),
    };
    if (Object.values(changes).some((value) => value !== undefined)) await update.set(changes).execute();
    return validationView(context, id);
  });
}

export async function removeValidation(
  context: Context,
  { id }: ParsedInputOf<typeof validations.remove>,
): Promise<ReplyOf<typeof validations.remove>> {
  const row = await requireValidation(context, id);
  requireAuthor(context, row);
  await context.jobs.cancel(row.job_id, context);
  await context.db.deleteFrom('validations').where('id', '=', id).execute();
  if (row.outcome) await context.storage.remove(fromJson(row.outcome).discordantKey);
  return {};
}
