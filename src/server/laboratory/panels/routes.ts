import { mergeSet } from '../../../core/contract/edits.js';
import { panelFields, type Panel, type panels, type WholePanel } from '../../../core/contract/panels.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { contains, fetchPage, only } from '../../platform/database/paging.js';
import { definedOnly } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { notFound } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireAttachment } from '../attachments/attachments.js';
import { findPanel, panelViews, usablePanels, type PanelRow } from './panels.js';
import { savePanel } from './save.js';

async function requirePanel(context: Context, id: number): Promise<PanelRow> {
  const panel = await findPanel(context, id);
  if (!panel) throw notFound('server:panel.notFound', id);
  return panel;
}

/** The order of a panel's resource settings is no difference. */
function inOrder(fields: { extra_vm_metadata_keys?: unknown }): Record<string, unknown> {
  const pairs = fields.extra_vm_metadata_keys;
  if (!Array.isArray(pairs)) return fields;
  const sorted = pairs.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  return { ...fields, extra_vm_metadata_keys: sorted };
}

/** `next` gives the whole new panel from the one that stands, and other editors wait meanwhile. */
function replacePanel(
  context: Context,
  id: number,
  next: (current: WholePanel) => WholePanel,
): Promise<Panel> {
  return runChange(context, async (context) => {
    const { db } = context;
    await db
      .updateTable('panels')
      .set((eb) => ({ name: eb.ref('name') }))
      .where('id', '=', id)
      .execute();
    const row = await requirePanel(context, id);
    const current = panelFields(only(await panelViews(context, [row])));
    return only(await panelViews(context, [await savePanel(context, next(current), row)]));
  });
}

export const panelRoutes: Handlers<typeof panels> = {
  async list(context, input) {
    let query = usablePanels(context);
    if (input.search) query = query.where(contains('folded', input.search));
    const { count, rows } = await fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
    return { count, results: await panelViews(context, rows) };
  },

  get: async (context, { id }) => only(await panelViews(context, [await requirePanel(context, id)])),

  update: (context, input) => replacePanel(context, input.id, () => input),

  edit: (context, { id, users, was, ...edits }) =>
    replacePanel(context, id, (current) => {
      requireNoConflict(inOrder(current), inOrder(edits), was && inOrder(was));
      const whole = { ...current, ...definedOnly(edits) };
      // A limit that is taken away is left out of the settings.
      const kept = Object.entries(whole).filter(
        ([field, value]) => value !== null || field.endsWith('BEDFile'),
      );
      return {
        ...(Object.fromEntries(kept) as WholePanel),
        users: users ? mergeSet(current.users, users, was?.users) : current.users,
      };
    }),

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
