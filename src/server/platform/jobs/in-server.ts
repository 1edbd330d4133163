import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorText } from '../../../core/errors.js';
import type { Services } from '../services.js';
import { exited, type Execution } from './executor.js';
import type { JobKind } from './kinds.js';
import { perform } from './perform.js';
import { JOB_FILES } from './protocol.js';

export const SERVER_TASKS_AT_ONCE = 2;

type ServerTask = NonNullable<JobKind<unknown, unknown>['runInServer']>;

/** Runs a job in this process, by the same files as a worker would. */
export function startInServer(services: Services, task: ServerTask, jobFolder: string): Execution {
  const stop = new AbortController();
  const performed = perform(jobFolder, {
    signal: stop.signal,
    writeLog: (text) => appendFileSync(join(jobFolder, JOB_FILES.log), text),
    run: ({ payload }, workplace) => task(payload, workplace, services),
  });
  return { ended: performed.then(() => 'stopped', errorText).then(exited), cancel: () => stop.abort() };
}
