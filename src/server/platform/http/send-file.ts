import type { FastifyReply } from 'fastify';
import parseRange, { type Range } from 'range-parser';
import { safeFileName } from '../../../core/format/file-name.js';
import { HttpError } from '../errors.js';
import type { FileReply } from '../requests/handler.js';

function disposition(name: string): string {
  const ascii = name.replace(/[^\w.-]/g, '_');
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return `attachment; filename="${ascii}"; filename*=UTF-8''${encoded}`;
}

/** What range-parser answers for a range outside the file, and for a header that it cannot read. */
const UNSATISFIABLE = -1;
const MALFORMED = -2;

/** One range, as genome browsers ask. Any other header is ignored, which HTTP allows. */
function requestedRange(header: string | undefined, size: number): Range | undefined {
  const ranges = parseRange(size, header ?? '');
  if (ranges === UNSATISFIABLE) throw new HttpError(416, 'server:request.badRange');
  return ranges !== MALFORMED && ranges.type === 'bytes' && ranges.length === 1 ? ranges[0] : undefined;
}

export async function sendFile(reply: FastifyReply, file: FileReply): Promise<FastifyReply> {
  const { size } = file;
  const range = size === undefined ? undefined : requestedRange(reply.request.headers.range, size);
  const stream = await file.open(range);
  reply.type(file.type);
  if (file.name) reply.header('content-disposition', disposition(safeFileName(file.name)));
  if (size !== undefined) {
    reply
      .header('accept-ranges', 'bytes')
      .header('content-length', range ? range.end - range.start + 1 : size);
  }
  if (range) reply.status(206).header('content-range', `bytes ${range.start}-${range.end}/${size}`);
  return reply.send(stream);
}
