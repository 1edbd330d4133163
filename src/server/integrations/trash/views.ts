import { TRASH_DAYS } from '../../../core/contract/trash.js';
import { DAY_MS } from '../../platform/clock.js';
import type { TrashedRow } from './queries.js';

export function trashedView(row: TrashedRow): TrashedRow & { purge_at: string } {
  return { ...row, purge_at: new Date(Date.parse(row.deleted) + TRASH_DAYS * DAY_MS).toISOString() };
}
