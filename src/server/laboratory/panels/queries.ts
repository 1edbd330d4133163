import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { panels } from '../../../core/contract/panels.js';
import { isStaff } from '../../platform/caller.js';
import { contains, fetchPage, idsOf } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { AttachmentRow } from '../attachments/queries.js';

export type PanelRow = Selectable<Tables['panels']>;

/** Open panels, and limited ones that list the caller. Staff see all. */
export function usablePanels({
  db,
  caller,
}: Pick<Context, 'caller' | 'db'>): SelectQueryBuilder<Tables, 'panels', PanelRow> {
  const panels = db.selectFrom('panels').selectAll().where('deleted', 'is', null);
  if (isStaff(caller)) return panels;
  const listed = db.selectFrom('panel_users').select('panel_id').where('user_id', '=', caller.id);
  return panels.where((eb) => eb.or([eb('limited_access', '=', 0), eb('id', 'in', listed)]));
}

export function findPanel(
  context: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<PanelRow | undefined> {
  return usablePanels(context).where('id', '=', id).executeTakeFirst();
}

export async function requirePanel(context: Pick<Context, 'caller' | 'db'>, id: number): Promise<PanelRow> {
  const panel = await findPanel(context, id);
  if (!panel) throw notFound('server:panel.notFound', id);
  return panel;
}

/** For the `panel` field of an input. */
export async function requirePanelChoice(
  context: Pick<Context, 'caller' | 'db'>,
  id: number | null | undefined,
): Promise<void> {
  if (id && !(await findPanel(context, id))) throw fieldError('panel', 'server:panel.notFound', { id });
}

export async function attachmentsOf(
  { db }: Pick<Services, 'db'>,
  panels: PanelRow[],
): Promise<Map<number | null, AttachmentRow>> {
  const ids = panels.flatMap((panel) => [panel.bed_id, panel.primers_id, panel.hotspots_id]);
  const rows = await db
    .selectFrom('attachments')
    .selectAll()
    .where(
      'id',
      'in',
      idsOf(ids, (id) => id),
    )
    .execute();
  return new Map(rows.map((row) => [row.id, row]));
}

/** In a transaction: other editors of the panel wait until it ends. */
export async function lockPanel(context: Pick<Context, 'caller' | 'db'>, id: number): Promise<PanelRow> {
  await context.db
    .updateTable('panels')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requirePanel(context, id);
}

export function listPanels(
  context: Pick<Context, 'caller' | 'db'>,
  input: ParsedInputOf<typeof panels.list>,
): Promise<{ count: number; rows: PanelRow[] }> {
  let query = usablePanels(context);
  if (input.search) query = query.where(contains('folded', input.search));
  return fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
}
