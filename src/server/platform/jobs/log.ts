import { appendFile, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Config } from '../config.js';
import type { Services } from '../services.js';
import type { JobRow } from './kinds.js';
import { JOB_FILES } from './protocol.js';

type Attempt = Pick<JobRow, 'uuid' | 'attempt'>;

const PAGE_BYTES = 1 << 20;

export const jobsFolder = (config: Config): string => config.VARYA_JOBS_FOLDER ?? join(config.home, 'jobs');
export const attemptFolder = (config: Config, job: Attempt): string =>
  join(jobsFolder(config), `${job.uuid}-${job.attempt}`);
/** What one attempt has finished, for the next. It is patient data, and goes when the job ends. */
export const keptFolder = (config: Config, job: Pick<JobRow, 'uuid'>): string =>
  join(jobsFolder(config), `${job.uuid}-kept`);
export const removeKept = (config: Config, job: Pick<JobRow, 'uuid'>): Promise<void> =>
  rm(keptFolder(config, job), { recursive: true, force: true, maxRetries: 3 });
export const jobResultsPrefix = (job: Pick<JobRow, 'uuid'>): string => `results/${job.uuid}`;
export const attemptPrefix = (job: Attempt): string => `${jobResultsPrefix(job)}/${job.attempt}`;
/** Apart from the results, which a failed attempt does not keep. */
export const jobLogsPrefix = (job: Pick<JobRow, 'uuid'>): string => `logs/${job.uuid}`;
export const logKey = (job: Attempt): string => `${jobLogsPrefix(job)}/${job.attempt}.txt`;

/** A line of the server's own, among the worker's. On a full disk the job's failure says more than it could. */
export function appendToLog(jobFolder: string, line: string): Promise<void> {
  return appendFile(join(jobFolder, JOB_FILES.log), `${new Date().toISOString()} ${line}\n`).catch(
    () => undefined,
  );
}

/** Whole lines of the latest attempt's log, from its folder while it runs and from storage after. */
export async function readJobLog(
  { config, storage }: Pick<Services, 'config' | 'storage'>,
  job: Attempt,
  offset: number,
): Promise<Buffer | null> {
  const range = { start: offset, end: offset + PAGE_BYTES - 1 };
  const live = await open(join(attemptFolder(config, job), JOB_FILES.log)).catch(() => null);
  const storedBytes = live ? null : await storage.size(logKey(job));
  if (!live && storedBytes === null) return null;
  if (storedBytes !== null && offset >= storedBytes) return Buffer.alloc(0);

  const bytes = await buffer(live?.createReadStream(range) ?? (await storage.read(logKey(job), range)));
  const linesEnd = bytes.lastIndexOf('\n') + 1;
  return linesEnd === 0 && bytes.length === PAGE_BYTES ? bytes : bytes.subarray(0, linesEnd);
}
