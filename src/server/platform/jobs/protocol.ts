// A server and its worker speak only through the files of the attempt's folder, wherever the worker runs.
import type { Stage } from '../../../core/analysis/kinds.js';
import type { Failure } from '../../../core/errors.js';
import type { ExternalPolicy } from '../config.js';
import type { StorageSettings } from '../storage/open.js';
import type { JobKindName } from './kinds.js';

export const JOB_FILES = {
  job: 'job.json',
  progress: 'progress.json',
  outcome: 'outcome.json',
  log: 'log.txt',
  scratch: 'scratch',
} as const;

export interface JobFile {
  kind: JobKindName;
  payload: unknown;
  home: string;
  storage: StorageSettings;
  externalPolicy: ExternalPolicy;
  /** The attempt writes to storage only under this. */
  prefix: string;
}

export interface JobProgress {
  stage: Stage | null;
  stepsDone: number;
}

/** Written last. A worker that leaves none was killed. */
export type JobOutcome =
  | { output: unknown; checksums: Record<string, string> }
  /** `isPassing`: the storage or the database was away, so the job is worth another try. */
  | { failure: Failure; isPassing: boolean };
