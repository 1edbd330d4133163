import { extraColumns } from '../../../core/analysis/reference.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Preset, presets } from '../../../core/contract/presets.js';
import { InputError } from '../../../core/errors.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { COLUMNS, type Column } from '../../../core/variants/columns.js';
import { listReferences } from '../../../pipeline/references/registry.js';
import { mayEdit } from '../../laboratory/accounts/authorship.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { definedOnly, fold, toBit, toJson } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { firstPrivateList } from '../gene-lists/resolve.js';
import { visiblePresets } from './queries.js';
import { presetView } from './views.js';

type Fields = Pick<Preset, 'name' | 'type_vc' | 'filter' | 'ordering' | 'public'>;

async function requireEditable(
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  id: number,
): Promise<Preset> {
  const row = await visiblePresets(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('review:preset.notFound', id);
  if (!mayEdit(context, row)) throw new InputError('review:ownerOnly', { name: row.name });
  return presetView(context, row);
}

/** A preset may read the site's own columns of any reference. */
async function checkedColumns({ config, db }: Pick<Services, 'config' | 'db'>, fields: Fields) {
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

export async function createPreset(
  context: Pick<Context, 'caller' | 'config' | 'db' | 'language'>,
  fields: ParsedInputOf<typeof presets.create>,
): Promise<ReplyOf<typeof presets.create>> {
  const values = { ...(await checkedColumns(context, fields)), owner_id: context.caller.id };
  const insert = context.db.insertInto('presets').values(values).returningAll();
  return presetView(context, await insert.executeTakeFirstOrThrow().catch(explainClash(fields.name)));
}

export function updatePreset(
  context: Pick<Context, 'caller' | 'config' | 'db' | 'language'>,
  { id, was, ...edits }: ParsedInputOf<typeof presets.update>,
): Promise<ReplyOf<typeof presets.update>> {
  return runChange(context, async (context) => {
    const { db } = context;
    const update = db.updateTable('presets').where('id', '=', id);
    // Writing first makes another editor wait.
    await update.set((eb) => ({ name: eb.ref('name') })).execute();
    const current = await requireEditable(context, id);
    requireNoConflict(current, edits, was);
    const values = await checkedColumns(context, { ...current, ...definedOnly(edits) });
    const saved = update.set(values).returningAll().executeTakeFirstOrThrow();
    return presetView(context, await saved.catch(explainClash(values.name)));
  });
}

export async function removePreset(
  context: Pick<Context, 'caller' | 'db' | 'language'>,
  { id }: ParsedInputOf<typeof presets.remove>,
): Promise<ReplyOf<typeof presets.remove>> {
  await requireEditable(context, id);
  await context.db.deleteFrom('presets').where('id', '=', id).execute();
  return {};
}
