// A server and its worker speak only through the files of the attempt's folder, wherever the worker runs.
import { renameSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Stage } from '../../../core/analysis/kinds.js';
import type { Failure } from '../../../core/errors.js';
import type { Keeping } from '../../../pipeline/job.js';
import type { Part } from '../../../pipeline/steps/scatter.js';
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
  /** Its folder is the job's, and lasts through all attempts. */
  keeping: Keeping;
}

export interface JobProgress {
  stage: Stage | null;
  stepsDone: number;
  /** While a step is scattered: the number of its parts, of which `stepsDone` are done. */
  parts?: number;
}

/** Written last. A worker that leaves none was killed. */
export type JobOutcome =
  | { output: unknown; checksums: Record<string, string> }
  /** The work goes on in these jobs, after which the worker is started again. A part that is done names none. */
  | { parts: Part[] }
  /** `isPassing`: the storage or the database was away, so the job is worth another try. */
  | { failure: Failure; isPassing: boolean };

/** Undefined for a file that is not there yet. */
export async function readJobFile<Content>(folder: string, name: string): Promise<Content | undefined> {
  try {
    return JSON.parse(await readFile(join(folder, name), 'utf8')) as Content;
  } catch {
    return undefined;
  }
}

/** Its reader sees it whole or not at all. */
export function writeJobFile(
  folder: string,
  name: string,
  content: JobFile | JobProgress | JobOutcome,
): void {
  const draft = join(folder, `${name}.new`);
  writeFileSync(draft, JSON.stringify(content), { mode: name === JOB_FILES.job ? 0o600 : undefined });
  renameSync(draft, join(folder, name));
}
