import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { reports } from '../../../core/contract/reports.js';
import { definedOnly } from '../../platform/database/values.js';
import { requireNoConflict } from '../../platform/http/conflicts.js';
import type { Context } from '../../platform/http/handler.js';
import { editOpen } from '../reports/open-sample.js';
import { requireSample } from '../../laboratory/samples/access.js';
import { acceptAnswers, loadAnswers, saveAnswers } from './answers.js';
import { gatherReport } from './open-points.js';
import { answerTo, idOf } from './point.js';

/** Gives limitations their reason ahead of the signing, as whoever prepares a report for another's signature does. */
export async function settlePoints(
  outer: Context,
  { id, points: named, was, ...edits }: ParsedInputOf<typeof reports.settle>,
): Promise<void> {
  const { points } = await gatherReport(outer, await requireSample(outer, id));
  await editOpen(outer, id, async (db) => {
    const saved = await loadAnswers(db, id);
    const given = named.map((name) => {
      const point = points.find((each) => idOf(each) === name);
      const { reason = '', filled_by = '' } = (point && answerTo(point, saved)) ?? {};
      requireNoConflict({ reason, filled_by }, edits, was);
      return { point: name, reason, filled_by, ...definedOnly(edits) };
    });
    await saveAnswers(db, id, await acceptAnswers({ ...outer, db }, points, given, 'points'));
  });
}
