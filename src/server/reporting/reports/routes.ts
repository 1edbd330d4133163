import type { reports } from '../../../core/contract/reports.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { checkDraft } from '../signing/check.js';
import { closeSample, reopenSample } from '../signing/closing.js';
import { settlePoints } from '../signing/settle.js';
import { listSigned } from '../signing/signed-list.js';
import { signedReports } from '../signing/versions.js';
import { addFinding, editReview, removeFinding, saveRemarks, updateFinding } from './edits.js';
import { reportFile, signedContentFile } from './files.js';
import { requireSampleEvenDeleted } from './queries.js';
import { reviewOf } from './review.js';

export const reportRoutes: Handlers<typeof reports> = {
  download: (context, input) => reportFile(context, input.id, { ...input, isReading: true }),

  async versions(context, { id }) {
    const results = await signedReports(context.db, (await requireSampleEvenDeleted(context, id)).id);
    return { count: results.length, results };
  },

  signed: listSigned,

  content: signedContentFile,

  review: (context, { id, is_reading }) => reviewOf(context, id, { isReading: is_reading }),

  check: checkDraft,

  async settle(context, input) {
    await settlePoints(context, input);
    return reviewOf(context, input.id);
  },

  async edit(context, input) {
    await editReview(context, input);
    return reviewOf(context, input.id);
  },

  async remark(context, input) {
    await saveRemarks(context, input);
    return reviewOf(context, input.id);
  },

  async addFinding(context, { id, ...finding }) {
    await addFinding(context, id, finding);
    return reviewOf(context, id);
  },

  async updateFinding(context, { id, finding_id, was, ...changes }) {
    await updateFinding(context, { sample_id: id, id: finding_id }, changes, was);
    return reviewOf(context, id);
  },

  async removeFinding(context, { id, finding_id }) {
    await removeFinding(context, { sample_id: id, id: finding_id });
    return reviewOf(context, id);
  },

  async close(context, closing) {
    const version = await closeSample(context, closing);
    const report =
      (await signedReports(context.db, closing.id)).find((each) => each.version === version) ?? null;
    return { ...(await reviewOf(context, closing.id)), report };
  },

  async reopen(context, { id, reason }) {
    await reopenSample(context, id, reason);
    return reviewOf(context, id);
  },
};
