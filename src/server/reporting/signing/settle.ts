import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { reports } from '../../../core/contract/reports.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { editOpen } from '../../laboratory/samples/open-sample.js';
import { definedOnly } from '../../platform/database/values.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import { gatherReport } from '../checks/open-points.js';
import { acceptAnswers, loadAnswers, saveAnswers } from '../drafts/answers.js';
import { answerTo, idOf } from '../drafts/point.js';

/** Gives limitations their reason ahead of the signing, as whoever prepares a report for another's signature does. */
export async function settlePoints(
  outer: Context,
  { id, points: named, was, ...edits }: ParsedInputOf<typeof reports.settle>,
): Promise<void> {
  const { points } = await gatherReport(outer, await requireSample(outer, id));
  await editOpen(outer, id, async ({ db }) => {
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
