import { sql } from 'kysely';
import type { Assessment, Mutation, mutations } from '../../../core/contract/mutations.js';
import { InputError } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import { findPanel } from '../../laboratory/panels/panels.js';
import { contains, fetchPage, only } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireDatabase, requireEditable, visibleDatabases, type DatabaseRow } from './access.js';
import { exportMutations } from './export.js';
import { withIdentifier, type Identified } from './identify.js';
import { commitImport, previewImport } from './import.js';
import { requireReason } from './reasons.js';
import { amended, applyChanges, keyHash, whileLocked, type MutationRow } from './records.js';

/** The names sort by severity, but for `NOCLASS`. */
const SEVERITY = sql<string>`nullif(pathogen_class, 'NOCLASS')`;

const mutationsOf = ({ db }: Context, databaseId: number) =>
  db.selectFrom('mutations').selectAll().where('database_id', '=', databaseId);

const findByKey = (context: Context, databaseId: number, cpra: string) =>
  mutationsOf(context, databaseId).where('key_hash', '=', keyHash(cpra)).executeTakeFirst();

async function requireMutation(context: Context, databaseId: number, id: number): Promise<MutationRow> {
  const row = await mutationsOf(context, databaseId).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('mutations:notFound.mutation', id);
  return row;
}

async function mutationViews(
  context: Context,
  database: DatabaseRow,
  rows: MutationRow[],
): Promise<Mutation[]> {
  const holders = await visibleDatabases(context)
    .innerJoin('mutations', 'mutations.database_id', 'mutation_databases.id')
    .select(['mutation_databases.id', 'name', 'key_hash'])
    .where('assembly', '=', database.assembly)
    .where('key_hash', 'in', ['', ...rows.map(({ key_hash }) => key_hash)])
    .orderBy('mutation_databases.id')
    .execute();
  return rows.map((row) => ({
    id: row.id,
    ...fromJson(row.variant),
    ...fromJson(row.assessment),
    categories: holders
      .filter(({ key_hash }) => key_hash === row.key_hash)
      .map(({ id, name }) => ({ id, name })),
    updated: row.updated,
  }));
}

async function viewByKey(context: Context, database: DatabaseRow, cpra: string): Promise<Mutation> {
  const row = await findByKey(context, database.id, cpra);
  if (!row) throw notFound('mutations:notFound.key', cpra);
  return only(await mutationViews(context, database, [row]));
}

function identifyField(context: Context, database: DatabaseRow, name: string): Promise<Identified> {
  return withIdentifier(context, database, (identify) =>
    identify(name).catch((error: unknown) => {
      throw error instanceof InputError ? fieldError('variant', error.key, error.params) : error;
    }),
  );
}

/** A panel that the mutation already names may have been deleted since. */
async function requirePanels(context: Context, before: Assessment | null, after: Assessment): Promise<void> {
  for (const id of after.technical_artifact?.panels ?? []) {
    if (!before?.technical_artifact?.panels.includes(id) && !(await findPanel(context, id)))
      throw fieldError('technical_artifact', 'server:panel.notFound', { id });
  }
}

export const mutationRoutes: Handlers<typeof mutations> = {
  async list(context, input) {
    const database = await requireDatabase(context, input.id);
    let query = mutationsOf(context, database.id);
    if (input.search) query = query.where(contains('folded', input.search));
    if (input.pathogen_class) query = query.where('pathogen_class', 'in', input.pathogen_class);
    if (input.clinical_relevance) query = query.where('clinical_relevance', 'in', input.clinical_relevance);
    const { count, rows } = await fetchPage(query, input, {
      id: 'id',
      gene: 'gene',
      pathogen_class: SEVERITY,
      clinical_relevance: 'clinical_relevance',
      updated: 'updated',
    });
    return { count, results: await mutationViews(context, database, rows) };
  },

  async find(context, { id, variant: name }) {
    const database = await requireDatabase(context, id);
    const { variant } = await identifyField(context, database, name);
    return viewByKey(context, database, variant.cpra);
  },

  async add(outer, { id, variant: name, reason, ...given }) {
    const database = await requireEditable(outer, id);
    const { variant, warnings } = await identifyField(outer, database, name);
    return whileLocked(outer, id, async (context) => {
      if (await findByKey(context, id, variant.cpra))
        throw fieldError('variant', 'mutations:mutation.exists', { key: variant.cpra, name: database.name });
      const after = amended(null, given);
      await requirePanels(context, null, after);
      const change = { variant, before: null, after };
      await requireReason(context.db, database, change, reason);
      await applyChanges(context, id, [change], reason);
      return {
        ...(await viewByKey(context, database, variant.cpra)),
        warnings: warnings.map((warning) => translate(context.language, warning)),
      };
    });
  },

  async update(outer, { id, mutation_id, reason, was, ...given }) {
    const database = await requireEditable(outer, id);
    return whileLocked(outer, id, async (context) => {
      const row = await requireMutation(context, id, mutation_id);
      const before = fromJson(row.assessment);
      requireNoConflict(before, given, was);
      const after = amended(before, given);
      const change = { variant: fromJson(row.variant), before, after };
      await requireReason(context.db, database, change, reason);
      await requirePanels(context, before, after);
      await applyChanges(context, id, [change], reason);
      return viewByKey(context, database, row.cpra);
    });
  },

  async remove(outer, { id, mutation_id, reason }) {
    const database = await requireEditable(outer, id);
    await whileLocked(outer, id, async (context) => {
      const row = await requireMutation(context, id, mutation_id);
      const change = { variant: fromJson(row.variant), before: fromJson(row.assessment), after: null };
      await requireReason(context.db, database, change, reason);
      await applyChanges(context, id, [change], reason);
    });
    return {};
  },

  async history(context, input) {
    await requireDatabase(context, input.id);
    let query = context.db.selectFrom('mutation_events').selectAll().where('database_id', '=', input.id);
    if (input.cpra) query = query.where('key_hash', '=', keyHash(input.cpra));
    const { count, rows } = await fetchPage(query, input, { id: 'id' });
    const results = rows.map(({ id, cpra, action, created, reason, earlier, later, ...row }) => ({
      id,
      cpra,
      action,
      created,
      reason,
      user: row.user_email,
      acting_user: row.acting_user_email,
      before: earlier && fromJson(earlier),
      after: later && fromJson(later),
    }));
    return { count, results };
  },

  previewImport,
  commitImport,
  export: async (context, { id, format }) =>
    exportMutations(context, await requireDatabase(context, id), format),
};
