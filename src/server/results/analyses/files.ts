import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { analyses } from '../../../core/contract/samples.js';
import { formatDate } from '../../../core/format/values.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { notFound, HttpError } from '../../platform/errors.js';
import { readJobLog } from '../../platform/jobs/log.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { qualityFileText } from '../published/quality.js';
import { type AnalysedSample, readsRemovedOf, resultFileKey, storedReadsOf } from '../published/results.js';
import { bamCopyFile } from '../stored-reads/bam-copies.js';

const TYPES: Record<string, string | undefined> = {
  json: 'application/json',
  tsv: 'text/tab-separated-values; charset=utf-8',
  gz: 'application/gzip',
};

export async function readAnalysisLog(
  context: Scope & Pick<Context, 'config' | 'language' | 'storage'>,
  { id, offset }: ParsedInputOf<typeof analyses.log>,
): Promise<ReplyOf<typeof analyses.log>> {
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
}

export async function resultFile(
  context: Pick<Services, 'db' | 'storage'>,
  result: AnalysedSample,
  { name, key }: { name: string; key: string },
): Promise<ReplyOf<typeof analyses.file>> {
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
}

/** The aligned reads or their index, as they are stored or as a BAM. */
export async function readsFile(
  context: Pick<Services, 'config' | 'db' | 'storage' | 'variants'>,
  result: AnalysedSample,
  name: string,
): Promise<ReplyOf<typeof analyses.file>> {
  const removed = readsRemovedOf(result);
  if (removed)
    throw new HttpError(404, 'disk:removed.alignments', {
      name: result.sample.name,
      date: formatDate(removed),
    });
  const reads = storedReadsOf(result);
  if (!reads?.cramGenome || (name !== RESULT_FILES.reads && name !== RESULT_FILES.readsIndex))
    return resultFile(context, result, { name, key: resultFileKey(result, name) });
  const copy = await bamCopyFile(context, reads, name);
  return { type: 'application/octet-stream', name: `${result.sample.name}.${name}`, ...copy };
}
