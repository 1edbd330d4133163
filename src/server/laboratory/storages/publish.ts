import type { JobKind } from '../../platform/jobs/kinds.js';
import type { CopyPayload } from './copy-task.js';

export const copyJob: JobKind<CopyPayload, { sha256: string }> = {
  async publish(db, { job, output: { sha256 } }) {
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
