import { describeCheck } from '../../../core/analysis/describe-qc.js';
import { umiFigures } from '../../../core/analysis/describe-umi.js';
import { EMPTY_VALUE, formatNumber, formatFraction } from '../../../core/format/values.js';
import { translate, translator, type Language } from '../../../core/i18n/translate.js';
import { canonicalContig } from '../../../core/variants/variant.js';
import { COVERAGE_FILES } from '../../../pipeline/coverage/tables.js';
import { fromJson } from '../../platform/database/values.js';
import type { NamedGene } from '../../results/coverage/examined-genes.js';
import type { GeneCoverage } from '../../results/coverage/gene-coverage.js';
import { someOf } from '../../results/genes/symbols.js';
import { type Measured, type ReportFacts, type ReportContent } from '../drafts/content.js';
import { genesOf } from '../drafts/finding.js';
import { followedAlleles } from '../drafts/followed.js';
import type { ReviewedList } from '../drafts/tables.js';
import type { ReportText } from './fields.js';

const COUNTS = ['total_reads', 'pf_reads_aligned', 'target_territory', 'no_covered_nucleotides'] as const;
const MEASURES = [
  'on_target_reads',
  'percent_duplication',
  'mean_dp',
  'dp15',
  'dp30',
  'dp100',
  'uniformity_cov',
  'contamination_value',
] as const;
const MAX_GENES_LISTED = 500;
const MAX_GAPS_LISTED = 40;

export function wordQc(
  measured: Measured | null,
  language: Language,
): Pick<ReportText, 'qc_verdict' | 'qc_warnings' | 'qc_figures'> {
  const t = translator(language);
  const qc = measured?.qc;
  if (!qc?.verdict)
    return {
      qc_verdict: t(qc ? 'report:qc.noReads' : 'report:qc.noResult'),
      qc_warnings: [],
      qc_figures: [],
    };
  const figure = (name: (typeof COUNTS | typeof MEASURES)[number], decimals: number) => ({
    label: t(`qc:field.${name}`),
    value: formatNumber(qc[name], language, decimals),
  });
  const verdict = t('report:qc.verdict', { verdict: t(`qc:verdict.${qc.verdict}`) });
  return {
    qc_verdict: qc.contamination.reason
      ? `${verdict} ${t(`qc:contamination.${qc.contamination.reason}`)}`
      : verdict,
    qc_warnings: qc.checks
      .filter((check) => check.verdict !== 'pass')
      .map((check) => ({ text: translate(language, describeCheck(check, qc, language)) })),
    qc_figures: [
      ...COUNTS.map((name) => figure(name, 0)),
      ...MEASURES.map((name) => figure(name, 1)),
      ...umiFigures(qc, language).map(({ label, text }) => ({ label, value: text })),
    ],
  };
}

export function wordGaps(
  measured: Measured | null,
  language: Language,
): Pick<ReportText, 'gaps_summary' | 'gaps'> {
  if (!measured?.gaps || !measured.qc.coverage) return { gaps_summary: '', gaps: [] };
  const t = translator(language);
  const number = (value: number | null) => formatNumber(value, language);
  const { gaps, examined, unassessed } = measured;
  const depth = measured.qc.coverage.min_depth;
  const bases = number(gaps.reduce((total, gap) => total + gap.bases, 0));
  const scope = examined ? 'ofGenes' : 'ofTargets';
  const summary = [
    gaps.length > 0 && t(`report:gaps.${scope}`, { bases, depth }),
    gaps.length === 0 && unassessed.length === 0 && t('report:gaps.none', { depth }),
    unassessed.length > 0 &&
      t('report:gaps.notSequenced', { genes: someOf(unassessed.map(({ name }) => name)) }),
    gaps.length > MAX_GAPS_LISTED &&
      t('report:excerpt', { shown: MAX_GAPS_LISTED, all: gaps.length, file: 'coverage-gaps.tsv' }),
  ];
  return {
    gaps_summary: summary.filter(Boolean).join(' '),
    gaps: gaps.slice(0, MAX_GAPS_LISTED).map((gap) => ({
      position: `${gap.chrom}:${gap.start + 1}-${gap.end}`,
      gene: gap.gene ?? EMPTY_VALUE,
      exon: number(gap.exon),
      bases: number(gap.bases),
      least_depth: number(gap.leastDepth),
      reason: t(`qc:gap.${gap.reason}`),
      pathogenic: number(gap.pathogenic),
    })),
  };
}

/** Where there are too many to list: the genes of the findings, and a list's worst. */
export function listedCoverage({ measured, findings }: ReportContent): GeneCoverage[] {
  const all = measured?.coverage ?? [];
  if (all.length <= MAX_GENES_LISTED) return all;
  const worst = measured?.examined ? all.filter((each) => each.percent_at_min_depth < 100) : [];
  const chosen = new Set(
    worst.sort((a, b) => a.percent_at_min_depth - b.percent_at_min_depth).slice(0, MAX_GENES_LISTED),
  );
  const found = new Set(findings.flatMap((finding) => (finding.is_secondary ? [] : genesOf(finding))));
  return all.filter((each) => chosen.has(each) || found.has(each.gene.toUpperCase()));
}

export function wordCoverage(
  report: ReportContent,
  language: Language,
): Pick<ReportText, 'coverage_summary' | 'coverage'> {
  const t = translator(language);
  const { coverage: all = [], qc } = report.measured ?? {};
  if (all.length === 0 || !qc?.coverage) return { coverage_summary: '', coverage: [] };
  const listed = listedCoverage(report);
  const whole = all.filter((each) => each.percent_at_min_depth >= 100).length;
  const summary = [
    t('report:coverage.summary', {
      genes: formatNumber(all.length, language),
      whole: formatNumber(whole, language),
      depth: qc.coverage.min_depth,
    }),
    listed.length < all.length &&
      t('report:excerpt', { shown: listed.length, all: all.length, file: COVERAGE_FILES.genes }),
  ];
  return {
    coverage_summary: summary.filter(Boolean).join(' '),
    coverage: listed.map(({ gene, transcript, mean_dp, percent_at_min_depth }) => ({
      gene,
      transcript,
      mean_depth: formatNumber(mean_dp, language),
      // A gene with a gap must not be rounded up to whole.
      covered: formatNumber(Math.floor(10 * percent_at_min_depth + 1e-6) / 10, language, 1),
    })),
  };
}

/** A call that is not among the `reported` is never named, and its hotspot is never said to be clear. */
export function wordHotspots(
  report: ReportFacts,
  reported: Set<string>,
  language: Language,
): ReportText['hotspots'] {
  const t = translator(language);
  const residual = followedAlleles(report, { isResidual: true });
  return (report.measured?.qc.hotspots ?? []).map(
    ({ name, chrom, start, end, depth, detection_limit, passed, filtered }) => {
      const states = {
        reported: [...passed, ...filtered].some((key) => reported.has(key)),
        notReported: passed.length > 0,
        doubtful: filtered.length > 0,
        unread: detection_limit === null,
        residual: residual.some(
          (each) =>
            each.chrom === canonicalContig(chrom) && each.pos <= end && each.pos + each.ref.length > start,
        ),
      };
      return {
        hotspot: name ?? EMPTY_VALUE,
        position: `${chrom}:${start}${end > start ? `-${end}` : ''}`,
        depth: formatNumber(depth, language),
        detection_limit: formatFraction(detection_limit, language),
        seen: t(`report:hotspot.${Object.entries(states).find(([, holds]) => holds)?.[0] ?? 'clear'}`),
      };
    },
  );
}

export function wordMethods(
  measured: Measured | null,
  lists: ReviewedList[],
  /** The method that read the genes which the reads missed. */
  filledBy: string,
  language: Language,
): ReportText['methods'] {
  if (!measured) return [];
  const t = translator(language);
  const { varya, programs } = measured.provenance;
  const versions = (record: Record<string, string | null>) =>
    Object.entries(record)
      .map((entry) => entry.filter(Boolean).join(' '))
      .join('; ') || EMPTY_VALUE;
  const inWords = (state: string, genes: NamedGene[]) => {
    const names = genes.map(({ name }) => name);
    if (names.length === 0) return [];
    const many = t('report:method.geneCount', { genes: formatNumber(names.length, language) });
    return [
      t(`report:method.${state}`, {
        method: filledBy,
        genes: names.length > MAX_GENES_LISTED ? many : names.join(', '),
      }),
    ];
  };
  const unassessed = new Set(measured.unassessed);
  const assessed = measured.examined?.genes.filter((gene) => !unassessed.has(gene)) ?? [];
  return [
    ...lists.map(({ name, version }) => t('report:method.geneList', { name, version })),
    // Without reads, nobody can say that a gene was tested.
    ...inWords(measured.gaps ? 'genes' : 'genesWithoutReads', assessed),
    ...inWords(filledBy ? 'filled' : 'notAssessed', measured.unassessed),
    t('report:method.programs', { programs: versions({ Varya: varya, ...programs }) }),
    t('report:method.sources', { sources: versions(fromJson(measured.run.sources)) }),
  ].map((text) => ({ text }));
}
