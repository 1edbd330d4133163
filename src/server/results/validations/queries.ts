import { json } from 'node:stream/consumers';
import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Discordance } from '../../../core/analysis/validation.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { validations } from '../../../core/contract/validations.js';
import { contains, fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { ValidationOutput } from './task.js';

export type ValidationRow = Selectable<Tables['validations']>;

function visibleValidations({
  db,
  caller,
}: Pick<Context, 'caller' | 'db'>): SelectQueryBuilder<Tables, 'validations', ValidationRow> {
  return db
    .selectFrom('validations')
    .selectAll()
    .where((eb) => eb.or([eb('user_id', '=', caller.id), eb('public', '=', 1)]));
}

export async function requireValidation(
  context: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<ValidationRow> {
  const row = await visibleValidations(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('validation:notFound', id);
  return row;
}

export function requireOutcome({ id, outcome }: ValidationRow): ValidationOutput {
  if (!outcome) throw new HttpError(409, 'validation:notFinished', { id });
  return fromJson(outcome);
}

export function listValidations(
  context: Pick<Context, 'caller' | 'db'>,
  input: ParsedInputOf<typeof validations.list>,
): Promise<PageOfRows<ValidationRow>> {
  let query = visibleValidations(context);
  if (input.sample) query = query.where('sample_id', '=', input.sample);
  if (input.search) query = query.where(contains('folded', input.search));
  const sortBy = { id: 'id', created: 'created', status: 'status', testing_type: 'testing_type' } as const;
  return fetchPage(query, input, sortBy);
}

export async function listDiscordant(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  { id, kind, type, page, page_size }: ParsedInputOf<typeof validations.discordant>,
): Promise<ReplyOf<typeof validations.discordant>> {
  const { discordantKey } = requireOutcome(await requireValidation(context, id));
  const all = (await json(await context.storage.read(discordantKey))) as Discordance[];
  const matching = all.filter(
    (each) => (kind ?? each.kind) === each.kind && (type ?? each.type) === each.type,
  );
  return { count: matching.length, results: matching.slice((page - 1) * page_size, page * page_size) };
}
