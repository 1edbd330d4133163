import type { Qc } from '../../core/analysis/qc.js';
import { RESULT_FILES } from '../../pipeline/job.js';
import { formatMultiqc, formatQc, QC_FILES } from '../../pipeline/qc/files.js';
import type { Context } from '../http/handler.js';
import { runControls, verdictInRun } from '../samples/controls.js';
import { readResultJson, type AnalysedSample } from './results.js';

/** The result's QC, with what its run's no-template control says now. */
export async function readQuality(context: Context, result: AnalysedSample): Promise<Qc> {
  const qc = await readResultJson<Qc>(context, result, RESULT_FILES.qc);
  const [control] = (await runControls(context.db, [result.sample])).values();
  if (!control) return qc;
  const verdict = control === 'pass' ? 'pass' : 'warn';
  return {
    ...qc,
    verdict: verdictInRun(qc, control),
    checks: [...qc.checks, { name: 'run_control', verdict, value: null, limit: null, bound: null }],
  };
}

/** The text of a QC file as `readQuality` would have it; undefined for any other file. */
export async function qualityFileText(
  context: Context,
  result: AnalysedSample,
  name: string,
): Promise<string | undefined> {
  if (name !== RESULT_FILES.qc && name !== QC_FILES.multiqc) return undefined;
  const qc = await readQuality(context, result);
  return name === RESULT_FILES.qc ? formatQc(qc) : formatMultiqc(result.sample.name, qc);
}
