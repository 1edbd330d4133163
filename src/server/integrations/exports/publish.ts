import { sql } from 'kysely';
import type { JobKind } from '../../platform/jobs/kinds.js';
import type { ExportOutput, ExportPayload } from './export-task.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    export: ExportPayload;
  }
}

export const exportJob: JobKind<ExportPayload, ExportOutput> = {
  runInServer: async (...given) => (await import('./export-task.js')).run(...given),
  async publish({ db }, { job, output: { key, size, extension } }) {
    await db
      .updateTable('exports')
      .set({ storage_key: key, size, name: sql`name || ${extension ? `.${extension}` : ''}` })
      .where('job_id', '=', job.id)
      .execute();
  },
};
