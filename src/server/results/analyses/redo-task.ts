import { chmod, copyFile, rm, symlink } from 'node:fs/promises';
import { join, dirname } from 'node:path';
import type { Qc } from '../../../core/analysis/qc.js';
import { RESULT_FILES, type JobContext, type JobPanel } from '../../../pipeline/job.js';
import { KEPT_FILES } from '../../../pipeline/sex/kept.js';
import { redoFromKept, redoFromReads } from '../../../pipeline/sex/redo.js';
import { stageInputs } from '../../laboratory/files/stage.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { StoredReads } from '../published/results.js';
import {
  annotateAndStore,
  run as analyseAnew,
  type AnalysisOutput,
  type AnalysisPayload,
  stageNormal,
  keptBam,
} from './analysis-task.js';

/** An earlier analysis's request with the sex or the normal changed. */
export interface RedoPayload extends AnalysisPayload {
  /** Where that analysis's files are in storage. Its aligned reads are not among `files`. */
  earlier: { prefix: string; files: string[] };
  /** The analysis that holds the aligned reads, which are never copied. Null once they are removed. */
  reads: StoredReads | null;
  /** Every call is then made again. */
  hasOtherNormal?: boolean;
}

const READS = [RESULT_FILES.reads, RESULT_FILES.readsIndex];

async function fromReads(
  payload: RedoPayload,
  reads: StoredReads,
  workplace: Workplace,
  context: JobContext,
): Promise<Qc> {
  const { job } = payload;
  const { resultFolder } = context;
  const bam = await keptBam(workplace, reads, job.threads);
  for (const name of READS) await symlink(join(dirname(bam), name), join(resultFolder, name));
  const { staged: panel } = await stageInputs<JobPanel>(workplace, job.panel);
  const normal = await stageNormal(workplace, payload);
  // The FASTQ files are not read, and may be gone.
  const qc = await redoFromReads({ ...job, panel, normal, input: { kind: 'fastq', readSets: [] } }, context);
  for (const name of READS) await rm(join(resultFolder, name));
  return qc;
}

export async function run(payload: RedoPayload, workplace: Workplace): Promise<AnalysisOutput> {
  const { job, earlier, reads, hasOtherNormal } = payload;
  const changed = hasOtherNormal ? 'normal' : 'sex';
  const hasKept = !hasOtherNormal && earlier.files.includes(KEPT_FILES.calls);
  if (!hasKept && !reads) {
    workplace.log(
      `The ${changed} has changed, and the aligned reads were removed, so the sample is analysed anew.`,
    );
    return analyseAnew(payload, workplace);
  }
  workplace.onStage('prepare');
  workplace.log(`The ${changed} has changed. Redoing what depends on it, with no new alignment.`);
  const resultFolder = await workplace.folder('analysis');
  for (const name of earlier.files.filter((each) => each !== RESULT_FILES.callsIndex)) {
    await copyFile(await workplace.storage.localPath(`${earlier.prefix}/${name}`), join(resultFolder, name));
    await chmod(join(resultFolder, name), 0o600);
  }
  const context = { ...workplace, resultFolder, scratchFolder: await workplace.folder('work') };
  const qc =
    !hasKept && reads
      ? await fromReads(payload, reads, workplace, context)
      : await redoFromKept(job, job.reference.fasta.path, context);
  return { ...(await annotateAndStore(workplace, payload, resultFolder, qc)), checksums: {} };
}
