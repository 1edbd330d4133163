import type { AnalysisMethod, MutationType } from '../../../core/analysis/kinds.js';
import { panelSettingsSchema, type PanelSettings } from '../../../core/contract/panels.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';
import { findPanel, type PanelRow } from './queries.js';

/** Parsed again, so that a panel from an earlier version gets the defaults of later settings. */
export function settingsOf(panel: Pick<PanelRow, 'settings'>): PanelSettings {
  return panelSettingsSchema.parse(fromJson(panel.settings));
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
  context: Pick<Context, 'caller' | 'db'>,
  panelId: number | null,
): Promise<{ type_vc: MutationType; type_hs: AnalysisMethod }> {
  const panel = await findPanel(context, panelId ?? 0);
  const settings = panel && settingsOf(panel);
  return { type_vc: settings?.mutation_types[0] ?? 'germ', type_hs: settings?.analysis_method ?? 'zond' };
}
