import { json } from 'node:stream/consumers';
import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Discordance } from '../../../core/analysis/validation.js';
import type { Validation, validations } from '../../../core/contract/validations.js';
import { runChange } from '../../platform/database/change.js';
import { contains, fetchPage, idsOf, only } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson, toBit } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { startValidation } from './start.js';

type Row = Selectable<Tables['validations']>;

function visibleValidations({ db, caller }: Context): SelectQueryBuilder<Tables, 'validations', Row> {
  return db
    .selectFrom('validations')
    .selectAll()
    .where((eb) => eb.or([eb('user_id', '=', caller.id), eb('public', '=', 1)]));
}

async function requireValidation(context: Context, id: number): Promise<Row> {
  const row = await visibleValidations(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('validation:notFound', id);
  return row;
}

function requireAuthor({ caller }: Context, { user_id }: Row): void {
  if (user_id !== caller.id) throw new HttpError(409, 'validation:notAuthor');
}

function requireOutcome({ id, outcome }: Row) {
  if (!outcome) throw new HttpError(409, 'validation:notFinished', { id });
  return fromJson(outcome);
}

async function views({ db, language }: Context, rows: Row[]): Promise<Validation[]> {
  const jobs = await selectTasks(db)
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.job_id),
    )
    .execute();
  const users = await db
    .selectFrom('users')
    .select(['id', 'email'])
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.user_id),
    )
    .execute();
  return rows.map((row) => {
    const { id, testing_type, sample_type, profile, comment, status, created } = row;
    const outcome = row.outcome && fromJson(row.outcome);
    const all = outcome?.result.all;
    return {
      id,
      testing_type,
      sample_type,
      comment,
      status,
      created,
      sample: { id: row.sample_id, name: row.sample_name },
      image_id_germ: testing_type === 'germ' ? profile : null,
      image_id_somat: testing_type === 'somat' ? profile : null,
      truth: row.truth_name,
      confident: row.confident_name,
      public: row.public === 1,
      user: only(users.filter((user) => user.id === row.user_id)),
      task: taskView(only(jobs.filter((job) => job.id === row.job_id)), language),
      recall: all?.recall ?? null,
      f_measure: all?.f_measure ?? null,
      fn: all?.fn ?? null,
      result: outcome?.result ?? null,
      utility_versions: outcome?.versions ?? null,
    };
  });
}

const viewOf = async (context: Context, id: number) =>
  only(await views(context, [await requireValidation(context, id)]));

export const validationRoutes: Handlers<typeof validations> = {
  async list(context, input) {
    let query = visibleValidations(context);
    if (input.sample) query = query.where('sample_id', '=', input.sample);
    if (input.search) query = query.where(contains('folded', input.search));
    const sortBy = { id: 'id', created: 'created', status: 'status', testing_type: 'testing_type' } as const;
    const { count, rows } = await fetchPage(query, input, sortBy);
    return { count, results: await views(context, rows) };
  },
  get: (context, { id }) => viewOf(context, id),
  create: async (context, input) => viewOf(context, await startValidation(context, input)),

  update: (context, { id, was, ...edits }) =>
    runChange(context, async (context) => {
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
      return viewOf(context, id);
    }),

  async remove(context, { id }) {
    const row = await requireValidation(context, id);
    requireAuthor(context, row);
    await context.jobs.cancel(row.job_id, context);
    await context.db.deleteFrom('validations').where('id', '=', id).execute();
    if (row.outcome) await context.storage.remove(fromJson(row.outcome).discordantKey);
    return {};
  },

  async discordant(context, { id, kind, type, page, page_size }) {
    const { discordantKey } = requireOutcome(await requireValidation(context, id));
    const all = (await json(await context.storage.read(discordantKey))) as Discordance[];
    const matching = all.filter(
      (each) => (kind ?? each.kind) === each.kind && (type ?? each.type) === each.type,
    );
    return { count: matching.length, results: matching.slice((page - 1) * page_size, page * page_size) };
  },
};
