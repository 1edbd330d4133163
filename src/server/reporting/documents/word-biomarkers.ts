// A tumour's biomarkers, which are printed whatever they show.
import type { CopyNumberSummary } from '../../../core/analysis/copy-number.js';
import type { TumourSummary } from '../../../core/analysis/biomarkers.js';
import { isPositiveBiomarker, biomarkerOf } from '../../../core/findings/biomarker.js';
import { formatDecimal } from '../../../core/format/values.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import { type VariantRow, hasPlace } from '../../../core/variants/variant.js';
import { fromJson } from '../../platform/database/values.js';
import type { ReportContent } from '../drafts/content.js';
import { findingKey } from '../drafts/finding.js';
import { weighFindings } from '../drafts/weigh.js';
import type { RowOf } from './fields.js';
import { wordCall } from './word-findings.js';

type Line = RowOf<'biomarkers'>;

/** A positive result that its signer has set aside is not given as the test's. */
function measureLine(row: VariantRow, report: ReportContent, language: Language): Line {
  const t = translator(language);
  const biomarker = t(`biomarkers:name.${row.kind}`);
  const stands = weighFindings(report).standing.some((finding) => findingKey(finding) === row.id);
  if (report.signing && isPositiveBiomarker(row) && !stands)
    return { biomarker, result: t('biomarkers:report.setAside'), basis: '' };
  // The purity has a line of its own.
  const withoutPurity = { ...row, purity: null };
  const { cdna, effect } = wordCall(withoutPurity, true, language);
  return { biomarker, result: cdna, basis: effect };
}

function geneLine(
  { verdict, references }: CopyNumberSummary,
  tumour: TumourSummary,
  report: ReportContent,
  language: Language,
): Line {
  const t = translator(language);
  const found = weighFindings(report).standing.flatMap((finding) =>
    'row' in finding && hasPlace(finding.row) && isPositiveBiomarker(finding.row)
      ? `${finding.row.gene}: ${t(`review:biomarker.${biomarkerOf(finding.row)}`)}`
      : [],
  );
  const { genes } = tumour;
  const amplified = genes - tumour.amplification_not_assessed.length;
  const lost = genes - tumour.loss_not_assessed.length;
  return {
    biomarker: t('biomarkers:name.gene_copies'),
    result:
      found.join('; ') ||
      t(amplified + lost > 0 ? 'biomarkers:report.noneReported' : 'review:biomarker.not_assessed'),
    basis: verdict === 'called' ? t('biomarkers:report.genes', { genes, amplified, lost, references }) : '',
  };
}

export function wordBiomarkers(report: ReportContent, language: Language): Line[] {
  const t = translator(language);
  const { measured, signing } = report;
  const summary = measured?.run.copy_number ? fromJson(measured.run.copy_number) : undefined;
  if (!measured || !summary?.tumour?.tests.length || signing?.status === 'error') return [];
  const { purity, tests } = summary.tumour;
  return [
    ...measured.biomarkers.map((row) => measureLine(row, report, language)),
    ...(tests.includes('gene_copies') ? [geneLine(summary, summary.tumour, report, language)] : []),
    {
      biomarker: t('biomarkers:name.purity'),
      result: purity ? `${formatDecimal(purity.percent, language)}%` : t('biomarkers:report.unknown'),
      basis: purity ? t(`review:purity.${purity.source}`) : '',
    },
  ];
}
