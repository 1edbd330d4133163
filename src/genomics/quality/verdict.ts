import type { Sex } from '../../core/analysis/kinds.js';
import {
  QC_VERDICTS,
  type Qc,
  type QcCheck,
  type QcThresholds,
  type QcVerdict,
} from '../../core/analysis/qc.js';

export type Measurements = Omit<Qc, 'verdict' | 'checks' | 'is_empty'>;

export interface Expectations {
  thresholds: QcThresholds;
  isNoTemplateControl: boolean;
}

const BOUNDS: Record<keyof QcThresholds, 'min' | 'max'> = {
  total_reads: 'min',
  mean_dp: 'min',
  percent_duplication: 'max',
  enrichment_efficiency: 'min',
  on_target_reads: 'min',
  percent_no_covered_nucleotides: 'max',
  percent_round_uniformity_cov: 'min',
};

/** What is judged whatever the panel says, so that a panel without thresholds cannot pass an empty sample. */
const STANDING_LIMITS = [
  { name: 'percent_at_min_depth', bound: 'min', warn: 90, fail: 50 },
  { name: 'contamination_value', bound: 'max', warn: 2, fail: 5 },
] as const;

const misses = (value: number, bound: 'min' | 'max', limit: number) =>
  bound === 'min' ? value < limit : value > limit;

const yesOrNo = (name: QcCheck['name'], verdict: QcVerdict): QcCheck => ({
  name,
  verdict,
  value: null,
  limit: null,
  bound: null,
});

function thresholdChecks(qc: Measurements, thresholds: QcThresholds): QcCheck[] {
  return (Object.keys(BOUNDS) as (keyof QcThresholds)[]).flatMap((name): QcCheck[] => {
    const value = qc[name];
    const limit = thresholds[name];
    const bound = BOUNDS[name];
    if (limit === undefined) return [];
    return [
      {
        name,
        value,
        limit,
        bound,
        verdict: value === null ? 'warn' : misses(value, bound, limit) ? 'fail' : 'pass',
      },
    ];
  });
}

function standingChecks(qc: Measurements): QcCheck[] {
  const checks = STANDING_LIMITS.flatMap(({ name, bound, warn, fail }): QcCheck[] => {
    const value = qc[name];
    if (value === null) return [];
    if (misses(value, bound, fail)) return [{ name, value, bound, limit: fail, verdict: 'fail' }];
    return [{ name, value, bound, limit: warn, verdict: misses(value, bound, warn) ? 'warn' : 'pass' }];
  });
  if (qc.coverage?.missing_genes.length) checks.push(yesOrNo('genes_found', 'warn'));
  return checks;
}

function sexChecks({ sex: { declared }, inferred_sex: inferred }: Measurements): QcCheck[] {
  if (declared === 'unknown' || inferred === 'unknown') return [];
  return [yesOrNo('sex', declared === inferred ? 'pass' : 'warn')];
}

/** A few stray reads, as from index hopping, are normal. Enough of them to call a variant are not. */
function isEmpty(qc: Measurements): boolean {
  return qc.vcf_stats.pass_records === 0 && (qc.mean_dp ?? 0) < 1 && !qc.percent_at_min_depth;
}

/** The worst of the checks. Without reads, only a finding against the sample gives a verdict. */
function verdictOf(qc: Measurements, checks: QcCheck[]): QcVerdict | null {
  const worst =
    QC_VERDICTS.findLast((verdict) => checks.some((check) => check.verdict === verdict)) ?? 'pass';
  return qc.total_reads !== null || worst !== 'pass' ? worst : null;
}

export function judgeQuality(
  qc: Measurements,
  expected: Expectations,
): Pick<Qc, 'verdict' | 'checks' | 'is_empty'> {
  const checks = expected.isNoTemplateControl
    ? [yesOrNo('control_empty', isEmpty(qc) ? 'pass' : 'fail')]
    : [
        ...(qc.total_reads === null ? [] : thresholdChecks(qc, expected.thresholds)),
        ...standingChecks(qc),
        ...sexChecks(qc),
      ];
  return { verdict: verdictOf(qc, checks), checks, is_empty: isEmpty(qc) };
}

/** The same measurements, judged for another declared sex. */
export function withDeclaredSex(qc: Qc, declared: Sex): Qc {
  const measured = { ...qc, sex: { ...qc.sex, declared } };
  if (qc.checks.some(({ name }) => name === 'control_empty')) return measured;
  const checks = [...qc.checks.filter(({ name }) => name !== 'sex'), ...sexChecks(measured)];
  return { ...measured, checks, verdict: verdictOf(qc, checks) };
}
