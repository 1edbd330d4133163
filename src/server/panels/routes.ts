import type { panels } from '../../core/contract/panels.js';
import { contains, fetchPage, only } from '../database/paging.js';
import { digestOf } from '../digest.js';
import { requireAttachment } from '../files/attachments.js';
import { notFound } from '../http/errors.js';
import type { Context, Handlers } from '../http/handler.js';
import { now } from '../services.js';
import { findPanel, panelViews, usablePanels, type PanelRow } from './panels.js';
import { savePanel } from './save.js';

async function requirePanel(context: Context, id: number): Promise<PanelRow> {
  const panel = await findPanel(context, id);
  if (!panel) throw notFound('server:panel.notFound', id);
  return panel;
}

export const panelRoutes: Handlers<typeof panels> = {
  async list(context, input) {
    let query = usablePanels(context);
    if (input.search) query = query.where(contains('folded', input.search));
    const { count, rows } = await fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
    return { count, results: await panelViews(context, rows) };
  },

  get: async (context, { id }) => only(await panelViews(context, [await requirePanel(context, id)])),

  update: async (context, input) =>
    only(await panelViews(context, [await savePanel(context, input, await requirePanel(context, input.id))])),

  async remove(context, { id }) {
    const { slug } = await requirePanel(context, id);
    // No slug can hold a `#`, so the old one is free again.
    await context.db
      .updateTable('panels')
      .set({ deleted: now(context), slug: `${slug}#${id}` })
      .where('id', '=', id)
      .execute();
    return {};
  },

  create: async (context, input) => only(await panelViews(context, [await savePanel(context, input)])),

  async fromBed(context, input) {
    const { name } = await requireAttachment(context, 'BEDFile', input.BEDFile, 'bed');
    // Attachments are one person's and go by content, so this finds the same BED and settings again.
    const slug = `bed-${digestOf(input).slice(0, 12)}`;
    const find = () => usablePanels(context).where('slug', '=', slug).executeTakeFirst();
    const panel =
      (await find()) ??
      (await savePanel(context, {
        ...input,
        name,
        slug,
        discount: 0,
        limited_access: true,
        users: [context.caller.id],
      }).catch(async (error: unknown) => (await find()) ?? Promise.reject<PanelRow>(error)));
    return only(await panelViews(context, [panel]));
  },
};
