import { sql } from 'kysely';
import type { JobKind } from '../../platform/jobs/kinds.js';
import type { ExportOutput, ExportPayload } from './export-task.js';

export const exportJob: JobKind<ExportPayload, ExportOutput> = {
  async publish(db, { job, output: { key, size, extension } }) {
    await db
      .updateTable('exports')
      .set({ storage_key: key, size, name: sql`name || ${extension ? `.${extension}` : ''}` })
      .where('job_id', '=', job.id)
      .execute();
  },
};
