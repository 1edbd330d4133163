import { loadResults } from '../../results/analyses/results.js';
import { atomically, type Database } from '../../platform/database/open.js';
import { HttpError } from '../../platform/http/errors.js';
import type { Scope } from '../../laboratory/projects/access.js';
import { lockSample, requireSample, type SampleRow } from '../../laboratory/samples/access.js';
import { draftItems, type DraftItems } from '../signing/draft-items.js';
import { recordOwnEdit } from '../signing/readings.js';
import { loadNotes } from './notes.js';

export function requireOpen({ status, name }: SampleRow): void {
  if (status !== 'open') throw new HttpError(409, 'report:closing.closed', { name });
}

async function itemsOf(db: Database, sample: SampleRow): Promise<DraftItems> {
  const [result] = (await loadResults(db, [sample.annotation_run_id ?? 0])).values();
  return draftItems(sample, await loadNotes(db, sample, result ?? null));
}

/** Changes what a report says, in a transaction that no signing can overlap. The editor has then seen that change. */
export function editOpen<Result>(
  scope: Scope,
  sampleId: number,
  work: (db: Database, sample: SampleRow) => Promise<Result>,
): Promise<Result> {
  return atomically(scope.db, async (db) => {
    const locked = { ...scope, db };
    const sample = await lockSample(locked, sampleId);
    requireOpen(sample);
    const before = await itemsOf(db, sample);
    const result = await work(db, sample);
    await recordOwnEdit(locked, sampleId, before, await itemsOf(db, await requireSample(locked, sampleId)));
    return result;
  });
}
