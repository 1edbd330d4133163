import type { Sex } from '../../../core/analysis/kinds.js';
import type { Qc, QcSummary } from '../../../core/analysis/qc.js';
import { withDeclaredSex } from '../../../genomics/quality/verdict.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import { formatMultiqc, formatQc, QC_FILES } from '../../../pipeline/qc/files.js';
import { runControls, verdictInRun } from '../../laboratory/samples/controls.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { readResultJson, type AnalysedSample } from './results.js';

/** The result's QC, judged for the sex that its sample has now. */
export async function readOwnQuality(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
): Promise<Qc> {
  const qc = await readResultJson<Qc>(services, result, RESULT_FILES.qc);
  return qc.sex.declared === result.sample.gender ? qc : withDeclaredSex(qc, result.sample.gender);
}

/** The summary of that. The file is read only where the sex check could have changed the verdict. */
export async function ownQualitySummary(
  services: Pick<Services, 'storage'>,
  result: AnalysedSample,
): Promise<QcSummary> {
  const summary = fromJson(result.analysis.qc_summary);
  const sexes = [result.analysis.sex, result.sample.gender];
  const isContradicted = (sex: Sex) =>
    ![sex, summary.inferred_sex].includes('unknown') && sex !== summary.inferred_sex;
  if (sexes[0] === sexes[1] || !sexes.some(isContradicted)) return summary;
  return { ...summary, verdict: (await readOwnQuality(services, result)).verdict };
}

/** The result's QC, with what its run's no-template control says now. */
export async function readQuality(
  context: Pick<Services, 'db' | 'storage'>,
  result: AnalysedSample,
): Promise<Qc> {
  const qc = await readOwnQuality(context, result);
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
  context: Pick<Services, 'db' | 'storage'>,
  result: AnalysedSample,
  name: string,
): Promise<string | undefined> {
  if (name !== RESULT_FILES.qc && name !== QC_FILES.multiqc) return undefined;
  const qc = await readQuality(context, result);
  return name === RESULT_FILES.qc ? formatQc(qc) : formatMultiqc(result.sample.name, qc);
}
