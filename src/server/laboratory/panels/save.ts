import { isSameValue } from '../../../core/contract/edits.js';
import { panelSettingsSchema, type WholePanel } from '../../../core/contract/panels.js';
import { InputError } from '../../../core/errors.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { leavesOf } from '../../../core/filter/tree.js';
import { readBed, type Bed } from '../../../genomics/formats/bed.js';
import { countBases, mergeIntervals } from '../../../genomics/intervals.js';
import { suitedCallers } from '../../../pipeline/callers/registry.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { fold, toBit, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireUserIds } from '../accounts/queries.js';
import { attachmentFile } from '../attachments/content.js';
import { requireAttachment } from '../attachments/queries.js';
import { attachmentsOf, type PanelRow } from './queries.js';
import { checkInterpretationSettings } from './report-settings.js';
import { settingsOf } from './settings.js';

const throwAtField = (field: string) => (error: unknown) => {
  throw error instanceof InputError ? fieldError(field, error.key, error.params) : error;
};

/** Reads every BED now, so that a faulty one is refused here and not in each sample's analysis. */
async function measureTargets(
  context: Pick<Context, 'caller' | 'db' | 'storage'>,
  input: WholePanel,
  earlier?: PanelRow,
): Promise<{ regions: number; bases: number }> {
  if (input.analysis_method === 'ampl' && input.primers_BEDFile === null)
    throw fieldError('primers_BEDFile', 'server:panel.primersRequired');
  // The files that the panel already has may be a colleague's.
  const kept = await attachmentsOf(context, earlier ? [earlier] : []);
  const read = async (field: string, id: number): Promise<Bed> =>
    readBed(
      await attachmentFile(context, kept.get(id) ?? (await requireAttachment(context, field, id, 'bed'))),
    );
  for (const field of ['primers_BEDFile', 'hotspots_BEDFile'] as const) {
    if (input[field] !== null) await read(field, input[field]);
  }
  const { regions } = await read('BEDFile', input.BEDFile);
  return { regions: regions.length, bases: countBases(mergeIntervals(regions)) };
}

async function checkFilterLists(
  { db, geneLists }: Pick<Services, 'db' | 'geneLists'>,
  filter: string,
): Promise<void> {
  for (const leaf of leavesOf(parseFilter(filter))) {
    if (leaf.kind === 'list') await geneLists.named({ db }, leaf).catch(throwAtField('report_filter'));
  }
}

/** Whether they are installed is left to the analysis, which may run on another machine. */
function checkCallers({ callers, mutation_types }: WholePanel, earlier?: PanelRow): void {
  const kept = earlier && settingsOf(earlier);
  const isKept = kept && isSameValue([kept.callers, kept.mutation_types], [callers, mutation_types]);
  if (callers.length === 0 || isKept) return;
  try {
    for (const type of mutation_types) suitedCallers(callers, type);
  } catch (error) {
    throwAtField('callers')(error);
  }
}

/** Creates a panel, or replaces the `earlier` one. */
export async function savePanel(
  context: Pick<Context, 'caller' | 'clock' | 'db' | 'geneLists' | 'storage'>,
  input: WholePanel,
  earlier?: PanelRow,
): Promise<PanelRow> {
  // A filter that is saved already must not stand in the way of another edit.
  const isFilterKept = earlier && settingsOf(earlier).report_filter === input.report_filter;
  checkInterpretationSettings(isFilterKept ? { ...input, report_filter: '' } : input);
  if (!isFilterKept) await checkFilterLists(context, input.report_filter);
  checkCallers(input, earlier);
  if (
    earlier &&
    settingsOf(earlier).second_reviewer &&
    !input.second_reviewer &&
    context.caller.role !== 'admin'
  )
    throw fieldError('second_reviewer', 'core:edit.secondReviewer');
  const values = {
    ...(await measureTargets(context, input, earlier)),
    slug: input.slug,
    name: input.name,
    folded: fold(`${input.name} ${input.slug}`),
    settings: toJson(panelSettingsSchema.parse(input)),
    bed_id: input.BEDFile,
    primers_id: input.primers_BEDFile,
    hotspots_id: input.hotspots_BEDFile,
    discount: input.discount,
    limited_access: toBit(input.limited_access),
  };
  const userIds = await requireUserIds(context.db, input.users);
  return runChange(context, async ({ db }) => {
    const panel = await (
      earlier
        ? db.updateTable('panels').set(values).where('id', '=', earlier.id).returningAll()
        : db
            .insertInto('panels')
            .values({ ...values, created: now(context) })
            .returningAll()
    ).executeTakeFirstOrThrow();
    await db.deleteFrom('panel_users').where('panel_id', '=', panel.id).execute();
    const listed = userIds.map((user_id) => ({ panel_id: panel.id, user_id }));
    if (listed.length > 0) await db.insertInto('panel_users').values(listed).execute();
    return panel;
  }).catch((error: unknown) => {
    throw isUniqueViolation(error) ? fieldError('slug', 'server:panel.slugTaken') : error;
  });
}
