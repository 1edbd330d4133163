import type { Panel } from '../../../core/contract/panels.js';
import { isStaff } from '../../platform/caller.js';
import { idsOf, only } from '../../platform/database/paging.js';
import type { Context } from '../../platform/requests/handler.js';
import { attachmentView } from '../attachments/views.js';
import { attachmentsOf, type PanelRow } from './queries.js';
import { settingsOf } from './settings.js';

export async function panelViews(
  context: Pick<Context, 'caller' | 'db'>,
  rows: PanelRow[],
): Promise<Panel[]> {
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

export async function panelView(context: Pick<Context, 'caller' | 'db'>, row: PanelRow): Promise<Panel> {
  return only(await panelViews(context, [row]));
}
