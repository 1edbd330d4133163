import { Readable } from 'node:stream';
import type { analyses } from '../../../core/contract/samples.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { removeAlignments } from '../../laboratory/files/remove.js';
import { toKopecks, toRoubles } from '../../laboratory/money.js';
import { notFound } from '../../platform/errors.js';
import { readJobLog } from '../../platform/jobs/log.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { qualityFileText, readQuality } from '../published/quality.js';
import { requireResult, resultFileKey } from '../published/results.js';
import { startAnalysis } from './start.js';

const TYPES: Record<string, string | undefined> = {
  json: 'application/json',
  tsv: 'text/tab-separated-values; charset=utf-8',
  gz: 'application/gzip',
};

export const analysisRoutes: Handlers<typeof analyses> = {
  async start(context, input) {
    const { job, isNew } = await startAnalysis(context, input);
    return { task: taskView(job, context.language), is_new: isNew };
  },

  startMany(context, { ids, max_price, idempotency_key, ...options }) {
    let leftKopecks = max_price === undefined ? Infinity : toKopecks(max_price);
    return forEachItem(context, ids, 'core:bulk.notStarted', async (id) => {
      const request = {
        ...options,
        id,
        max_price: toRoubles(leftKopecks),
        idempotency_key: `${idempotency_key}/${id}`,
      };
      const { job, isNew, chargedKopecks } = await startAnalysis(context, request);
      leftKopecks -= chargedKopecks;
      return { task: taskView(job, context.language), is_new: isNew };
    });
  },

  async removeReads(context, { id }) {
    await removeAlignments(context, (await requireResult(context, id)).sample.id);
    return {};
  },

  qc: async (context, { id }) => readQuality(context, await requireResult(context, id)),

  async log(context, { id, offset }) {
    const sample = await requireSample(context, id);
    const job = await selectTasks(context.db)
      .where('id', '=', sample.latest_job_id ?? 0)
      .executeTakeFirst();
    const lines = job && (await readJobLog(context, job, offset));
    if (!job || !lines) throw notFound('core:notFound.log', id);
    return {
      text: lines.toString(),
      next_offset: offset + lines.length,
      task: taskView(job, context.language),
    };
  },

  async file(context, { id, name }) {
    const result = await requireResult(context, id);
    const key = resultFileKey(result, name);
    const text = await qualityFileText(context, result, name);
    const bytes = text === undefined ? undefined : Buffer.from(text);
    const size = bytes?.length ?? (await context.storage.size(key));
    if (size === null) throw notFound('server:sample.noSuchFile', name);
    return {
      type: TYPES[name.split('.').at(-1) ?? ''] ?? 'application/octet-stream',
      name: `${result.sample.name}.${name}`,
      size,
      open: (range) =>
        bytes
          ? Readable.from([bytes.subarray(range?.start, range && range.end + 1)])
          : context.storage.read(key, range),
    };
  },
};
