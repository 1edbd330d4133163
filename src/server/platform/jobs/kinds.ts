import type { Selectable } from 'kysely';
import { analysisJob, sexJob } from '../../results/analyses/publish.js';
import { reannotationJob } from '../../results/annotation/publish.js';
import type { Database } from '../database/open.js';
import { exportJob } from '../../integrations/exports/publish.js';
import type { Services } from '../services.js';
import { copyJob } from '../../laboratory/storages/publish.js';
import { validationJob } from '../../results/validations/publish.js';
import type { JobKindName, OutputOfKind, PayloadOfKind } from '../../worker/tasks.js';
import type { JobTables } from './tables.js';

export type JobRow = Selectable<JobTables['jobs']>;

/** The server's side of a kind of job; the worker's is in `worker/tasks.ts`. */
export interface JobKind<Payload, Output> {
  /** Runs in the transaction that marks the job done, and so exactly once. */
  publish(
    db: Database,
    done: { job: JobRow; payload: Payload; output: Output; finished: string; services: Omit<Services, 'db'> },
  ): Promise<void>;
  /** Starts what follows, once that transaction has ended. */
  published?(services: Services): void;
  /** Runs in the transaction that marks the job as failed. */
  abandon?(db: Database, jobId: number): Promise<void>;
}

export const JOB_KINDS: { [Name in JobKindName]: JobKind<PayloadOfKind<Name>, OutputOfKind<Name>> } = {
  analysis: analysisJob,
  copy: copyJob,
  export: exportJob,
  reannotation: reannotationJob,
  sex: sexJob,
  validation: validationJob,
};
