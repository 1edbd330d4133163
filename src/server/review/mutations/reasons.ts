import type { Assessment } from '../../../core/contract/mutations.js';
import { CLASS_SCALES } from '../../../core/variants/classes.js';
import type { Database } from '../../platform/database/open.js';
import { fieldError } from '../../platform/errors.js';
import type { DatabaseRow } from './access.js';
import { projectRecords } from './conclusions.js';
import type { Change } from './records.js';
import { disputedScales, givesClass, standingClasses, type Classes, type Opinion } from './standing.js';

function isReclassified(before: Classes, after: Classes): boolean {
  return CLASS_SCALES.some((scale) => givesClass(before, scale) && before[scale] !== after[scale]);
}

/** It changes the class that stands, or settles a disagreement and so sets somebody's class aside. */
function overrules(records: Opinion[], own: Assessment | null): boolean {
  const later = records.filter(({ isOwn }) => !isOwn);
  if (own) later.push({ ...own, isOwn: true });
  return (
    isReclassified(standingClasses(records), standingClasses(later)) ||
    disputedScales(later).length < disputedScales(records).length
  );
}

/** Call it before the change is applied. */
export async function requireReason(
  db: Database,
  { project_id }: DatabaseRow,
  { variant: { cpra }, before, after }: Change,
  reason: string,
): Promise<void> {
  if (reason) return;
  const records = project_id === null ? undefined : (await projectRecords(db, project_id, [cpra])).get(cpra);
  if ((before && after && isReclassified(before, after)) || (records && overrules(records, after)))
    throw fieldError('reason', 'mutations:mutation.reasonRequired');
}
