import { EDIT_CONFLICT, type Conflict } from '../contract/edits.js';
import { ApiError } from './errors.js';

/** The fields that a colleague changed first. None if the call failed for another reason. */
export function conflictsOf(error: unknown): Conflict[] {
  if (!(error instanceof ApiError) || error.code !== EDIT_CONFLICT) return [];
  return (error.details.conflicts as Conflict[] | undefined) ?? [];
}
