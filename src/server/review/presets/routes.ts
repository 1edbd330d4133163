import type { Selectable } from 'kysely';
import { extraColumns } from '../../../core/analysis/reference.js';
import type { Preset, presets } from '../../../core/contract/presets.js';
import { InputError } from '../../../core/errors.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { BUILT_IN_PRESETS } from '../../../core/filter/presets.js';
import { usableFilter } from '../../../core/filter/saved.js';
import { translate, translator } from '../../../core/i18n/translate.js';
import { COLUMNS, type Column } from '../../../core/variants/columns.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import { mayEdit } from '../../laboratory/accounts/authorship.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { definedOnly, fold, fromJson, toBit, toJson } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { firstPrivateList } from '../gene-lists/resolve.js';

type Fields = Pick<Preset, 'name' | 'type_vc' | 'filter' | 'ordering' | 'public'>;

function visiblePresets({ db, caller }: Context) {
  return db
    .selectFrom('presets')
    .selectAll()
    .where((eb) => eb.or([eb('owner_id', '=', caller.id), eb('is_public', '=', 1)]));
}

function toView(context: Context, row: Selectable<Tables['presets']>): Preset {
  const { filter, warnings } = usableFilter(row.filter);
  return {
    id: row.id,
    slug: null,
    name: row.name,
    description: warnings.map((warning) => translate(context.language, warning)).join(' '),
    type_vc: row.type_vc,
    filter,
    ordering: fromJson(row.ordering),
    public: row.is_public === 1,
    can_edit: mayEdit(context, row),
  };
}

async function requireEditable(context: Context, id: number): Promise<Preset> {
  const row = await visiblePresets(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:preset.notFound', id);
  if (!mayEdit(context, row)) throw new InputError('review:ownerOnly', { name: row.name });
  return toView(context, row);
}

/** A preset may read the site's own columns of any reference. */
async function checkedColumns({ config, db }: Context, fields: Fields) {
  const { name, type_vc, filter, ordering } = fields;
  const columns: Record<string, Column> = { ...COLUMNS };
  for (const { name: key, type } of (await listReferences(config.home)).flatMap(extraColumns))
    columns[key] = { type, origin: 'annotation' };
  try {
    parseFilter(filter, columns);
  } catch (error) {
    throw error instanceof InputError ? fieldError('filter', error.key, error.params) : error;
  }
  const privateList = fields.public && (await firstPrivateList(db, parseFilter(filter, columns)));
  if (privateList) throw fieldError('filter', 'review:preset.privateList', { name: privateList });
  const word = ordering.find((term) => !Object.hasOwn(columns, term.replace(/^-/, '')));
  if (word) throw fieldError('ordering', 'core:filter.unknownColumn', { word });
  return {
    name,
    folded: fold(name),
    type_vc,
    filter,
    ordering: toJson(ordering),
    is_public: toBit(fields.public),
  };
}

const explainClash = (name: string) => (error: unknown) => {
  throw isUniqueViolation(error) ? fieldError('name', 'review:nameTaken', { name }) : error;
};

export const presetRoutes: Handlers<typeof presets> = {
  async list(context, { type_vc }) {
    const t = translator(context.language);
    const builtIn = BUILT_IN_PRESETS.map((preset) => ({
      ...preset,
      id: null,
      public: true,
      can_edit: false,
      name: t(`review:preset.${preset.slug}.name`),
      description: t(`review:preset.${preset.slug}.description`),
    }));
    const saved = (await visiblePresets(context).orderBy('folded').execute()).map((row) =>
      toView(context, row),
    );
    const results = [...builtIn, ...saved].filter((preset) => preset.type_vc === (type_vc ?? preset.type_vc));
    return { count: results.length, results };
  },

  async create(context, fields) {
    const values = { ...(await checkedColumns(context, fields)), owner_id: context.caller.id };
    const insert = context.db.insertInto('presets').values(values).returningAll();
    return toView(context, await insert.executeTakeFirstOrThrow().catch(explainClash(fields.name)));
  },

  update: (context, { id, was, ...edits }) =>
    runChange(context, async (context) => {
      const { db } = context;
      const update = db.updateTable('presets').where('id', '=', id);
      // Writing first makes another editor wait.
      await update.set((eb) => ({ name: eb.ref('name') })).execute();
      const current = await requireEditable(context, id);
      requireNoConflict(current, edits, was);
      const values = await checkedColumns(context, { ...current, ...definedOnly(edits) });
      const saved = update.set(values).returningAll().executeTakeFirstOrThrow();
      return toView(context, await saved.catch(explainClash(values.name)));
    }),

  async remove(context, { id }) {
    await requireEditable(context, id);
    await context.db.deleteFrom('presets').where('id', '=', id).execute();
    return {};
  },
};
