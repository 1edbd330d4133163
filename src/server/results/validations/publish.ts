import { toJson } from '../../platform/database/values.js';
import type { JobKind } from '../../platform/jobs/kinds.js';
import type { ValidationOutput, ValidationPayload } from './task.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    validation: ValidationPayload;
  }
}

export const validationJob: JobKind<ValidationPayload, ValidationOutput> = {
  async publish({ db }, { job, output }) {
    await db
      .updateTable('validations')
      .set({ outcome: toJson(output) })
      .where('job_id', '=', job.id)
      .execute();
  },
};
