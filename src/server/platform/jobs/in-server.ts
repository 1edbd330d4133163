import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorText } from '../../../core/errors.js';
import type { Services } from '../services.js';
import { perform } from '../../worker/perform.js';
import { JOB_FILES } from '../../worker/protocol.js';
import type { Workplace } from '../../worker/tasks.js';
import { exited, type Execution } from './executor.js';

/** Jobs that mostly wait for a disk or a network, and need the database. They take no cores, and no executor. */
export const SERVER_TASKS = {
  copy: (): Promise<typeof import('../../laboratory/storages/copy-task.js')> =>
    import('../../laboratory/storages/copy-task.js'),
  export: (): Promise<typeof import('../../integrations/exports/export-task.js')> =>
    import('../../integrations/exports/export-task.js'),
};

export const SERVER_TASKS_AT_ONCE = 2;

export const isServerTask = (kind: string): kind is keyof typeof SERVER_TASKS => kind in SERVER_TASKS;

/** Runs a job in this process, by the same files as a worker would. */
export function startInServer(
  services: Services,
  kind: keyof typeof SERVER_TASKS,
  jobFolder: string,
): Execution {
  const stop = new AbortController();
  const performed = perform(jobFolder, {
    signal: stop.signal,
    writeLog: (text) => appendFileSync(join(jobFolder, JOB_FILES.log), text),
    async run({ payload }, workplace) {
      const run = (await SERVER_TASKS[kind]()).run as (
        payload: unknown,
        workplace: Workplace,
        services: Services,
      ) => Promise<unknown>;
      return run(payload, workplace, services);
    },
  });
  return { ended: performed.then(() => 'stopped', errorText).then(exited), cancel: () => stop.abort() };
}
