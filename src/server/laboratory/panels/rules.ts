import { mergeSet } from '../../../core/contract/edits.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { panelFields, type Panel, type panels, type WholePanel } from '../../../core/contract/panels.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { definedOnly } from '../../platform/database/values.js';
import { digestOf } from '../../platform/digest.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireAttachment } from '../attachments/queries.js';
import { lockPanel, requirePanel, usablePanels, type PanelRow } from './queries.js';
import { savePanel } from './save.js';
import { panelView } from './views.js';

/** The order of a panel's resource settings is no difference. */
function inOrder(fields: { extra_vm_metadata_keys?: unknown }): Record<string, unknown> {
  const pairs = fields.extra_vm_metadata_keys;
  if (!Array.isArray(pairs)) return fields;
  const sorted = pairs.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  return { ...fields, extra_vm_metadata_keys: sorted };
}

/** `next` gives the whole new panel from the one that stands, and other editors wait meanwhile. */
export function replacePanel(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'geneLists' | 'storage'>,
  id: number,
  next: (current: WholePanel) => WholePanel,
): Promise<Panel> {
  return runChange(context, async (context) => {
    const row = await lockPanel(context, id);
    const current = panelFields(await panelView(context, row));
    return panelView(context, await savePanel(context, next(current), row));
  });
}

export function editPanel(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'geneLists' | 'storage'>,
  { id, users, was, ...edits }: ParsedInputOf<typeof panels.edit>,
): Promise<Panel> {
  return replacePanel(context, id, (current) => {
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
  });
}

export async function removePanel(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  id: number,
): Promise<void> {
  const { slug } = await requirePanel(context, id);
  // No slug can hold a `#`, so the old one is free again.
  await context.db
    .updateTable('panels')
    .set({ deleted: now(context), slug: `${slug}#${id}` })
    .where('id', '=', id)
    .execute();
}

/** A panel of the caller's own, made once for each BED and its settings. */
export async function panelFromBed(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'geneLists' | 'storage'>,
  input: ParsedInputOf<typeof panels.fromBed>,
): Promise<PanelRow> {
  const { name } = await requireAttachment(context, 'BEDFile', input.BEDFile, 'bed');
  // Attachments are one person's and go by content, so this finds the same BED and settings again.
  const slug = `bed-${digestOf(input).slice(0, 12)}`;
  const find = () => usablePanels(context).where('slug', '=', slug).executeTakeFirst();
  const earlier = await find();
  if (earlier) return earlier;
  try {
    return await savePanel(context, {
      ...input,
      name,
      slug,
      discount: 0,
      limited_access: true,
      users: [context.caller.id],
    });
  } catch (error) {
    // Another request may have been quicker.
    const saved = await find();
    if (!saved) throw error;
    return saved;
  }
}
