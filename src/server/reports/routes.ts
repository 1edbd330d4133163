import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import type { reports } from '../../core/contract/reports.js';
import { requireResult } from '../analyses/results.js';
import { toJson } from '../database/values.js';
import { requireList, requireVersion, useOf } from '../gene-lists/access.js';
import { notFound } from '../http/errors.js';
import type { Context, FileReply, Handlers } from '../http/handler.js';
import { accessibleProjects } from '../projects/access.js';
import { requireSample, type SampleRow } from '../samples/access.js';
import { closeSample, reopenSample, reviewOf } from './closing.js';
import { gatherReport } from './content.js';
import { saveRemarks, saveReview } from './notes.js';
import { editOpen } from './open-sample.js';
import { renderReport } from './render.js';
import type { ReviewedList } from './tables.js';
import { findSigned, signedReports } from './versions.js';
import { DOCX_TYPE } from './word-xml.js';

const TYPES = { pdf: 'application/pdf', docx: DOCX_TYPE };

/** Signed reports stay within reach after their sample has been deleted. */
async function requireSampleEvenDeleted(context: Context, id: number): Promise<SampleRow> {
  const sample = await context.db
    .selectFrom('samples')
    .selectAll()
    .where('id', '=', id)
    .where('project_id', 'in', accessibleProjects(context).select('projects.id'))
    .executeTakeFirst();
  if (!sample) throw notFound('core:notFound.sample', id);
  context.reach.samples.set(id, sample.project_id);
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
  }: Partial<ParsedInputOf<typeof reports.download>> = {},
): Promise<FileReply> {
  const sample = await (version ? requireSampleEvenDeleted : requireSample)(context, sampleId);
  const reply = (stem: string, read: () => Promise<Buffer>): FileReply => ({
    type: TYPES[format],
    name: `${sample.name}.${stem}.${format}`,
    open: async () => Readable.from([await read()]),
  });
  if (version || sample.status !== 'open') {
    const signed = await findSigned(context, sampleId, { format, language, version });
    return reply(`report-${signed.number}`, () => signed.read());
  }
  await requireResult(context, sampleId);
  return reply('report', async () =>
    renderReport(context, await gatherReport(context, sample), format, language),
  );
}

export const reportRoutes: Handlers<typeof reports> = {
  download: (context, input) => reportFile(context, input.id, input),

  async versions(context, { id }) {
    const results = await signedReports(context.db, (await requireSampleEvenDeleted(context, id)).id);
    return { count: results.length, results };
  },

  review: (context, { id }) => reviewOf(context, id),

  async edit(context, { id, gene_lists: used, ...changes }) {
    const lists: ReviewedList[] = [];
    for (const each of used ?? []) {
      const list = await requireVersion(context, await requireList(context, each.id), each.version);
      lists.push({ ...useOf(list), genes: list.genes.map(({ symbol }) => symbol) });
    }
    await editOpen(context, id, (db) =>
      saveReview(db, id, { ...changes, gene_lists: used && toJson(lists) }),
    );
    return reviewOf(context, id);
  },

  async remark(context, { id, variant_id, ...changes }) {
    await saveRemarks(context, await requireResult(context, id), variant_id, changes);
    return reviewOf(context, id);
  },

  async addFinding(context, { id, ...finding }) {
    await editOpen(context, id, (db) =>
      db
        .insertInto('other_findings')
        .values({ sample_id: id, finding: toJson(finding) })
        .execute(),
    );
    return reviewOf(context, id);
  },

  async updateFinding(context, { id, finding_id, ...finding }) {
    const saved = await editOpen(context, id, (db) =>
      db
        .updateTable('other_findings')
        .set({ finding: toJson(finding) })
        .where((eb) => eb.and({ id: finding_id, sample_id: id }))
        .returning('id')
        .executeTakeFirst(),
    );
    if (!saved) throw notFound('report:findingNotFound', finding_id);
    return reviewOf(context, id);
  },

  async removeFinding(context, { id, finding_id }) {
    const removed = await editOpen(context, id, (db) =>
      db
        .deleteFrom('other_findings')
        .where((eb) => eb.and({ id: finding_id, sample_id: id }))
        .returning('id')
        .executeTakeFirst(),
    );
    if (!removed) throw notFound('report:findingNotFound', finding_id);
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
