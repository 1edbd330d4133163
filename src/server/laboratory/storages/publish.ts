import type { JobKind } from '../../platform/jobs/kinds.js';
import type { CopyPayload } from './copy-task.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    copy: CopyPayload;
  }
}

export const copyJob: JobKind<CopyPayload, { sha256: string }> = {
  runInServer: async (...given) => (await import('./copy-task.js')).run(...given),
  async publish({ db }, { job, output: { sha256 } }) {
    await db
      .updateTable('files')
      .set({ status: 'uploaded', sha256 })
      .where('copy_job_id', '=', job.id)
      .execute();
  },
  async abandon(db, jobId) {
    await db.updateTable('files').set({ status: 'error' }).where('copy_job_id', '=', jobId).execute();
  },
};
