import { Readable } from 'node:stream';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { analyses } from '../../../core/contract/samples.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { notFound } from '../../platform/errors.js';
import { readJobLog } from '../../platform/jobs/log.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { qualityFileText } from '../published/quality.js';
import type { AnalysedSample } from '../published/results.js';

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
