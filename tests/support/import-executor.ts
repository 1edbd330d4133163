import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorText } from '../../src/core/errors.js';
import { exited, type Execution } from '../../src/server/platform/jobs/executor.js';
import { LocalExecutor } from '../../src/server/platform/jobs/local-executor.js';
import { perform } from '../../src/server/platform/jobs/perform.js';
import { JOB_FILES } from '../../src/server/platform/jobs/protocol.js';
import { run, type AnalysisPayload } from '../../src/server/results/analyses/analysis-task.js';

/**
 * Imports a VCF in this process, with the worker's own code and files: tests import hundreds, and starting a worker costs
 * several times as much as importing a few variants. Every other job gets a worker.
 */
export class ImportExecutor extends LocalExecutor {
  override start(jobFolder: string): Execution {
    const { kind, payload } = JSON.parse(readFileSync(join(jobFolder, JOB_FILES.job), 'utf8'));
    if (kind !== 'analysis' || payload.job.input.kind !== 'vcf') return super.start(jobFolder);

    const stop = new AbortController();
    const performed = perform(jobFolder, {
      signal: stop.signal,
      writeLog: (text) => appendFileSync(join(jobFolder, JOB_FILES.log), text),
      run: (job, workplace) => run(job.payload as AnalysisPayload, workplace),
    });
    return { ended: performed.then(() => 'stopped', errorText).then(exited), cancel: () => stop.abort() };
  }
}
