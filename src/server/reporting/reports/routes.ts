import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { reports } from '../../../core/contract/reports.js';
import { accessibleProjects } from '../../laboratory/access/projects.js';
import { requireSample, type SampleRow } from '../../laboratory/access/samples.js';
import { notFound } from '../../platform/errors.js';
import type { Context, FileReply, Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { gatherReport } from '../checks/open-points.js';
import { renderReport } from '../documents/render.js';
import { DOCX_TYPE } from '../documents/word-xml.js';
import { recordReading } from '../drafts/readings.js';
import { checkDraft } from '../signing/check.js';
import { closeSample, reopenSample } from '../signing/closing.js';
import { settlePoints } from '../signing/settle.js';
import { listSigned } from '../signing/signed-list.js';
import { findSigned, signedContent, signedReports } from '../signing/versions.js';
import { addFinding, editReview, removeFinding, saveRemarks, updateFinding } from './edits.js';
import { reviewOf } from './review.js';

const TYPES = { pdf: 'application/pdf', docx: DOCX_TYPE };

/** A purged sample has no name. */
const fileName = ({ name, purged }: SampleRow, ending: string) => (purged ? ending : `${name}.${ending}`);

/** Signed reports stay within reach after their sample has been deleted. */
async function requireSampleEvenDeleted(context: Context, id: number): Promise<SampleRow> {
  const sample = await context.db
    .selectFrom('samples')
    .selectAll()
    .where('id', '=', id)
    .where('project_id', 'in', accessibleProjects(context).select('projects.id'))
    .executeTakeFirst();
  if (!sample) throw notFound('core:notFound.sample', id);
  context.accessed.samples.set(id, sample.project_id);
  return sample;
}

/** A sample's report. It is made or read only when it is opened, since an export lists thousands. */
export async function reportFile(
  context: Context,
  sampleId: number,
  {
    format = 'pdf',
    language = context.language,
    version,
    isReading = false,
  }: Partial<ParsedInputOf<typeof reports.download>> & { isReading?: boolean } = {},
): Promise<FileReply> {
  const sample = await (version ? requireSampleEvenDeleted : requireSample)(context, sampleId);
  const reply = (stem: string, read: () => Promise<Buffer>): FileReply => ({
    type: TYPES[format],
    name: fileName(sample, `${stem}.${language}.${format}`),
    open: async () => Readable.from([await read()]),
  });
  if (version || sample.status !== 'open') {
    const signed = await findSigned(context, sampleId, { format, language, version });
    return reply(`report-${signed.number}`, () => signed.read());
  }
  await requireResult(context, sampleId);
  return reply('report', async () => {
    const report = await gatherReport(context, sample);
    const bytes = await renderReport(context, report, format, language);
    if (isReading) await recordReading(context, sample, report.notes, report.issued);
    return bytes;
  });
}

export const reportRoutes: Handlers<typeof reports> = {
  download: (context, input) => reportFile(context, input.id, { ...input, isReading: true }),

  async versions(context, { id }) {
    const results = await signedReports(context.db, (await requireSampleEvenDeleted(context, id)).id);
    return { count: results.length, results };
  },

  signed: listSigned,

  async content(context, { id, version }) {
    const sample = await requireSampleEvenDeleted(context, id);
    const { number, bytes } = await signedContent(context.db, id, version);
    return {
      type: 'application/json',
      name: fileName(sample, `report-${number}.json`),
      open: () => Readable.from([bytes]),
    };
  },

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
