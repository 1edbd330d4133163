// A sample's reads by GA4GH's htsget protocol. A browser then needs neither a CRAM's decoder nor its reference.
import { Readable } from 'node:stream';
import type { browser } from '../../../core/contract/browser.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { fieldError } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireResult } from '../published/results.js';
import { openStoredReads, requireReads } from '../stored-reads/open.js';

/** Many times what a browser draws reads for. More is a download. */
const MAX_BASES = 1_000_000;

/** The bytes stand in the ticket itself, so there is no second address to sign. */
async function* ticket(bam: AsyncIterable<Buffer>): AsyncIterable<string> {
  let before = '{"htsget":{"format":"BAM","urls":[';
  for await (const chunk of bam) {
    yield `${before}{"url":"data:application/vnd.ga4gh.bam;base64,${chunk.toString('base64')}"}`;
    before = ',';
  }
  yield ']}}';
}

export async function readsInWindow(
  context: Scope & Pick<Services, 'config' | 'storage' | 'variants'>,
  { id, referenceName, start, end }: ParsedInputOf<typeof browser.reads>,
): Promise<ReplyOf<typeof browser.reads>> {
  const reads = requireReads(await requireResult(context, id));
  if (referenceName !== undefined && (end <= start || end - start > MAX_BASES))
    throw fieldError('end', 'disk:badWindow', { bases: MAX_BASES });
  const windows =
    referenceName === undefined ? [] : [{ chrom: referenceName, start: Math.max(0, start), end }];
  const alignments = await openStoredReads(context, reads);
  return {
    type: 'application/json',
    open: () => Readable.from(ticket(alignments(windows, { isCompressed: true }))),
  };
}
