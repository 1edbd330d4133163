import { panelSettingsSchema, type PanelSettings } from '../../core/contract/panels.js';
import { readBed, type Bed } from '../../genomics/formats/bed.js';
import { countBases, mergeIntervals } from '../../genomics/intervals.js';
import { isUniqueViolation } from '../database/open.js';
import { idsOf } from '../database/paging.js';
import { fold, toBit, toJson } from '../database/values.js';
import { attachmentFile, requireAttachment } from '../files/attachments.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { now } from '../services.js';
import type { PanelRow } from './panels.js';

export interface PanelInput extends PanelSettings {
  name: string;
  slug: string;
  BEDFile: number;
  primers_BEDFile: number | null;
  hotspots_BEDFile: number | null;
  limited_access: boolean;
  users: number[];
}

async function readPanelBed(context: Context, field: string, id: number): Promise<Bed> {
  const attachment = await requireAttachment(context, field, id, 'bed');
  return readBed(await attachmentFile(context, attachment));
}

/** Reads every BED now, so that a faulty one is refused here and not in each sample's analysis. */
async function measureTargets(context: Context, input: PanelInput): Promise<{ regions: number; bases: number }> {
  if (input.analysis_method === 'ampl' && input.primers_BEDFile === null) throw fieldError('primers_BEDFile', 'server:panel.primersRequired');
  for (const field of ['primers_BEDFile', 'hotspots_BEDFile'] as const) {
    if (input[field] !== null) await readPanelBed(context, field, input[field]);
  }
  const { regions } = await readPanelBed(context, 'BEDFile', input.BEDFile);
  return { regions: regions.length, bases: countBases(mergeIntervals(regions)) };
}

export async function insertPanel(context: Context, input: PanelInput): Promise<PanelRow> {
  const values = {
    ...(await measureTargets(context, input)),
    slug: input.slug,
    name: input.name,
    folded: fold(`${input.name} ${input.slug}`),
    settings: toJson(panelSettingsSchema.parse(input)),
    bed_id: input.BEDFile,
    primers_id: input.primers_BEDFile,
    hotspots_id: input.hotspots_BEDFile,
    limited_access: toBit(input.limited_access),
    created: now(context),
  };
  const users = await context.db.selectFrom('users').select('id').where('id', 'in', idsOf(input.users, (id) => id)).execute();
  const stranger = input.users.find((id) => !users.some((user) => user.id === id));
  if (stranger) throw fieldError('users', 'server:account.notFound', { id: stranger });

  return context.db
    .transaction()
    .execute(async (db) => {
      const panel = await db.insertInto('panels').values(values).returningAll().executeTakeFirstOrThrow();
      const listed = users.map(({ id }) => ({ panel_id: panel.id, user_id: id }));
      if (listed.length > 0) await db.insertInto('panel_users').values(listed).execute();
      return panel;
    })
    .catch((error: unknown) => {
      throw isUniqueViolation(error) ? fieldError('slug', 'server:panel.slugTaken') : error;
    });
}
