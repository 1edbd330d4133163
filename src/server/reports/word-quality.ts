import { describeCheck } from '../../core/analysis/describe-qc.js';
import { EMPTY_VALUE, formatNumber, formatPercent } from '../../core/format/values.js';
import { translate, translator, type Language } from '../../core/i18n/translate.js';
import { fromJson } from '../database/values.js';
import type { Measured } from './content.js';
import type { ReportText } from './fields.js';
import type { ReviewedList } from './tables.js';

const COUNTS = ['total_reads', 'pf_reads_aligned', 'target_territory', 'no_covered_nucleotides'] as const;
const MEASURES = [
  ...(['on_target_reads', 'percent_duplication', 'mean_dp', 'dp15', 'dp30', 'dp100'] as const),
  ...(['uniformity_cov', 'contamination_value'] as const),
];
const MAX_GENES_LISTED = 500;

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
    qc_figures: [...COUNTS.map((name) => figure(name, 0)), ...MEASURES.map((name) => figure(name, 1))],
  };
}

export function wordGaps(
  measured: Measured | null,
  language: Language,
): Pick<ReportText, 'gaps_summary' | 'gaps'> {
  if (!measured?.gaps || !measured.qc.coverage) return { gaps_summary: '', gaps: [] };
  const t = translator(language);
  const number = (value: number | null) => formatNumber(value, language);
  const { rows, count } = measured.gaps;
  const { min_depth: depth, gap_bases, required_bases } = measured.qc.coverage;
  const summary = [
    count === 0
      ? t('report:gaps.none', { depth })
      : t('report:gaps.summary', { bases: number(gap_bases), all: number(required_bases), depth }),
    ...(count > rows.length
      ? [t('report:excerpt', { shown: rows.length, all: count, file: 'coverage-gaps.tsv' })]
      : []),
  ];
  return {
    gaps_summary: summary.join(' '),
    gaps: rows.map((gap) => ({
      position: `${gap.chrom}:${gap.start + 1}-${gap.end}`,
      gene: gap.gene ?? EMPTY_VALUE,
      exon: number(gap.exon),
      bases: number(gap.bases),
      least_depth: number(gap.min_dp),
      reason: t(`qc:gap.${gap.reason}`),
      pathogenic: number(gap.pathogenic_count),
    })),
  };
}

/** A call that is not among the `reported` is never named, and its hotspot is never said to be clear. */
export function wordHotspots(
  measured: Measured | null,
  reported: Set<string>,
  language: Language,
): ReportText['hotspots'] {
  const t = translator(language);
  return (measured?.qc.hotspots ?? []).map(
    ({ name, chrom, start, end, depth, detection_limit, passed, filtered }) => {
      const states = {
        reported: [...passed, ...filtered].some((key) => reported.has(key)),
        notReported: passed.length > 0,
        doubtful: filtered.length > 0,
        unread: detection_limit === null,
      };
      return {
        hotspot: name ?? EMPTY_VALUE,
        position: `${chrom}:${start}${end > start ? `-${end}` : ''}`,
        depth: formatNumber(depth, language),
        detection_limit: formatPercent(detection_limit && detection_limit * 100, language),
        seen: t(`report:hotspot.${Object.entries(states).find(([, holds]) => holds)?.[0] ?? 'clear'}`),
      };
    },
  );
}

export function wordMethods(
  measured: Measured | null,
  lists: ReviewedList[],
  language: Language,
): ReportText['methods'] {
  if (!measured) return [];
  const t = translator(language);
  const { varya, programs, panel } = measured.provenance;
  const versions = (record: Record<string, string | null>) =>
    Object.entries(record)
      .map((entry) => entry.filter(Boolean).join(' '))
      .join('; ') || EMPTY_VALUE;
  const inWords = (genes: string[]) =>
    genes.length > MAX_GENES_LISTED
      ? t('report:method.geneCount', { genes: formatNumber(genes.length, language) })
      : t('report:method.genes', { genes: genes.join(', ') });
  return [
    ...(panel.genes.length > 0 ? [inWords(panel.genes)] : []),
    ...lists.map(
      ({ name, version, genes }) => `${t('report:method.geneList', { name, version })} ${inWords(genes)}`,
    ),
    t('report:method.programs', { programs: versions({ Varya: varya, ...programs }) }),
    t('report:method.sources', { sources: versions(fromJson(measured.run.sources)) }),
  ].map((text) => ({ text }));
}
