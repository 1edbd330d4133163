import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Assessment, mutations } from '../../../core/contract/mutations.js';
import { InputError } from '../../../core/errors.js';
import { translate } from '../../../core/i18n/translate.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { findPanel } from '../../laboratory/panels/queries.js';
import { fromJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireDatabase, requireEditable, type DatabaseRow } from './access.js';
import { withIdentifier, type Identified } from './identify.js';
import { findByKey, requireMutation } from './queries.js';
import { requireReason } from './reasons.js';
import { amended, applyChanges, whileLocked } from './records.js';
import { viewByKey } from './views.js';

function identifyField(
  context: Pick<Services, 'config'>,
  database: DatabaseRow,
  name: string,
): Promise<Identified> {
  return withIdentifier(context, database, (identify) =>
    identify(name).catch((error: unknown) => {
      throw error instanceof InputError ? fieldError('variant', error.key, error.params) : error;
    }),
  );
}

/** A panel that the mutation already names may have been deleted since. */
async function requirePanels(
  context: Pick<Context, 'caller' | 'db'>,
  before: Assessment | null,
  after: Assessment,
): Promise<void> {
  for (const id of after.technical_artifact?.panels ?? []) {
    if (!before?.technical_artifact?.panels.includes(id) && !(await findPanel(context, id)))
      throw fieldError('technical_artifact', 'server:panel.notFound', { id });
  }
}

export async function findMutation(
  context: Scope & Pick<Services, 'config'>,
  { id, variant: name }: ParsedInputOf<typeof mutations.find>,
): Promise<ReplyOf<typeof mutations.find>> {
  const database = await requireDatabase(context, id);
  const { variant } = await identifyField(context, database, name);
  return viewByKey(context, database, variant.cpra);
}

export async function addMutation(
  context: Context,
  { id, variant: name, reason, ...given }: ParsedInputOf<typeof mutations.add>,
): Promise<ReplyOf<typeof mutations.add>> {
  const database = await requireEditable(context, id);
  const { variant, warnings } = await identifyField(context, database, name);
  return whileLocked(context, id, async (context) => {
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
}

export async function updateMutation(
  context: Context,
  { id, mutation_id, reason, was, ...given }: ParsedInputOf<typeof mutations.update>,
): Promise<ReplyOf<typeof mutations.update>> {
  const database = await requireEditable(context, id);
  return whileLocked(context, id, async (context) => {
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
}

export async function removeMutation(
  context: Context,
  { id, mutation_id, reason }: ParsedInputOf<typeof mutations.remove>,
): Promise<ReplyOf<typeof mutations.remove>> {
  const database = await requireEditable(context, id);
  await whileLocked(context, id, async (context) => {
    const row = await requireMutation(context, id, mutation_id);
    const change = { variant: fromJson(row.variant), before: fromJson(row.assessment), after: null };
    await requireReason(context.db, database, change, reason);
    await applyChanges(context, id, [change], reason);
  });
  return {};
}
