import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { AnalysisMethod, MutationType } from '../../../core/analysis/kinds.js';
import { panelSettingsSchema, type Panel, type PanelSettings } from '../../../core/contract/panels.js';
import { isStaff } from '../../platform/caller.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import { attachmentView, type AttachmentRow } from '../attachments/attachments.js';

export type PanelRow = Selectable<Tables['panels']>;

/** Open panels, and limited ones that list the caller. Staff see all. */
export function usablePanels({ db, caller }: Context): SelectQueryBuilder<Tables, 'panels', PanelRow> {
  const panels = db.selectFrom('panels').selectAll().where('deleted', 'is', null);
  if (isStaff(caller)) return panels;
  const listed = db.selectFrom('panel_users').select('panel_id').where('user_id', '=', caller.id);
  return panels.where((eb) => eb.or([eb('limited_access', '=', 0), eb('id', 'in', listed)]));
}

export function findPanel(context: Context, id: number): Promise<PanelRow | undefined> {
  return usablePanels(context).where('id', '=', id).executeTakeFirst();
}

/** For the `panel` field of an input. */
export async function requirePanelChoice(context: Context, id: number | null | undefined): Promise<void> {
  if (id && !(await findPanel(context, id))) throw fieldError('panel', 'server:panel.notFound', { id });
}

/** Parsed again, so that a panel from an earlier version gets the defaults of later settings. */
export function settingsOf(panel: Pick<PanelRow, 'settings'>): PanelSettings {
  return panelSettingsSchema.parse(fromJson(panel.settings));
}

export async function attachmentsOf(
  { db }: Context,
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

export async function panelViews(context: Context, rows: PanelRow[]): Promise<Panel[]> {
  const attachments = await attachmentsOf(context, rows);
  const viewOf = (id: number | null) => {
    const attachment = attachments.get(id);
    return attachment ? attachmentView(attachment) : null;
  };
  const listed = await context.db
    .selectFrom('panel_users')
    .selectAll()
    .where('panel_id', 'in', isStaff(context.caller) ? idsOf(rows, (row) => row.id) : [0])
    .execute();
  return rows.flatMap((row) => {
    const BEDFile = viewOf(row.bed_id);
    if (!BEDFile) return [];
    const { id, name, slug, regions, bases, discount, created } = row;
    return {
      id,
      name,
      slug,
      regions,
      bases,
      discount,
      created,
      ...settingsOf(row),
      BEDFile,
      primers_BEDFile: viewOf(row.primers_id),
      hotspots_BEDFile: viewOf(row.hotspots_id),
      limited_access: row.limited_access === 1,
      users: listed.filter(({ panel_id }) => panel_id === id).map(({ user_id }) => user_id),
    };
  });
}

export async function asksTwoSignatures(db: Database, panelId: number | null): Promise<boolean> {
  const panel = await db
    .selectFrom('panels')
    .select('settings')
    .where('id', '=', panelId ?? 0)
    .executeTakeFirst();
  return panel !== undefined && settingsOf(panel).second_reviewer;
}

/** The type and method of a new sample that names none. */
export async function defaultKinds(
  context: Context,
  panelId: number | null,
): Promise<{ type_vc: MutationType; type_hs: AnalysisMethod }> {
  const panel = await findPanel(context, panelId ?? 0);
  const settings = panel && settingsOf(panel);
  return { type_vc: settings?.mutation_types[0] ?? 'germ', type_hs: settings?.analysis_method ?? 'zond' };
}
