import { Readable } from 'node:stream';
import type { reports } from '../../core/contract/reports.js';
import { requireResult } from '../analyses/results.js';
import type { Context, FileReply, Handlers } from '../http/handler.js';
import { gatherReport } from './content.js';

/** A sample's report. It is made only when it is opened, since an export lists thousands. */
export async function reportFile(context: Context, sampleId: number): Promise<FileReply> {
  const result = await requireResult(context, sampleId);
  return {
    type: 'application/pdf',
    name: `${result.sample.name}.report.pdf`,
    async open() {
      // Loaded on first use, to keep the server's start short.
      const [{ renderPdf }, content] = await Promise.all([import('./pdf.js'), gatherReport(context, result)]);
      return Readable.from([await renderPdf(content, context.language)]);
    },
  };
}

export const reportRoutes: Handlers<typeof reports> = {
  download: (context, { id }) => reportFile(context, id),
};
