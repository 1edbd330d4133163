import { atomically, type Database } from '../database/open.js';
import { HttpError } from '../http/errors.js';
import type { Scope } from '../projects/access.js';
import { lockSample, type SampleRow } from '../samples/access.js';

export function requireOpen({ status, name }: SampleRow): void {
  if (status !== 'open') throw new HttpError(409, 'report:closing.closed', { name });
}

/** Changes what a report says, in a transaction that no signing can overlap. */
export function editOpen<Result>(
  scope: Scope,
  sampleId: number,
  work: (db: Database, sample: SampleRow) => Promise<Result>,
): Promise<Result> {
  return atomically(scope.db, async (db) => {
    const sample = await lockSample({ ...scope, db }, sampleId);
    requireOpen(sample);
    return work(db, sample);
  });
}
