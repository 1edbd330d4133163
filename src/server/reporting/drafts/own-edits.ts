import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Database } from '../../platform/database/open.js';
import type { Events } from '../../platform/events.js';
import type { Services } from '../../platform/services.js';
import { loadResult } from '../../results/published/results.js';
import { draftItems, type DraftItems } from './draft-items.js';
import { loadNotes } from './notes.js';
import { recordOwnEdit } from './readings.js';

async function itemsOf(db: Database, sample: SampleRow): Promise<DraftItems> {
  const result = await loadResult(db, sample.annotation_run_id);
  return draftItems(sample, await loadNotes(db, sample, result ?? null));
}

/** Whoever edits a draft has seen that change. */
export async function noteOwnEdit(
  { db }: Pick<Services, 'db'>,
  { sample, caller, afterEdit }: Events['sampleEditing'],
): Promise<void> {
  const before = await itemsOf(db, sample);
  afterEdit.push(async (edited) =>
    recordOwnEdit({ db, caller }, sample.id, before, await itemsOf(db, edited)),
  );
}
