import { Readable } from 'node:stream';
import type { reports } from '../../core/contract/reports.js';
import { requireResult } from '../analyses/results.js';
import type { Handlers } from '../http/handler.js';
import { gatherReport } from './content.js';

export const reportRoutes: Handlers<typeof reports> = {
  async download(context, { id }) {
    const result = await requireResult(context, id);
    // Loaded on first use, to keep the server's start short.
    const [{ renderPdf }, content] = await Promise.all([import('./pdf.js'), gatherReport(context, result)]);
    const pdf = await renderPdf(content, context.language);
    return {
      type: 'application/pdf',
      name: `${result.sample.name}.report.pdf`,
      open: () => Readable.from([pdf]),
    };
  },
};
