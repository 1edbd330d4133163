import { umiFigures } from '../../core/analysis/describe-umi.js';
import type { Qc } from '../../core/analysis/qc.js';
import { translate } from '../../core/i18n/translate.js';

/** In every result folder, beside `qc.json`. MultiQC finds its file by the ending `_mqc.json`. */
export const QC_FILES = { multiqc: 'qc_mqc.json', fingerprint: 'fingerprint.json' } as const;

const MULTIQC_FIELDS = [
  'total_reads',
  'pf_reads_aligned',
  'percent_duplication',
  'on_target_reads',
  'enrichment_efficiency',
  'contamination_value',
  'mean_dp',
  'dp15',
  'dp30',
  'dp100',
  'uniformity_cov',
  'no_covered_nucleotides',
  'target_territory',
  'inferred_sex',
  'verdict',
] as const;

/** The summary as MultiQC's custom content. Files with one `id` become the rows of one table. */
export function formatMultiqc(sample: string, qc: Qc): string {
  const known = MULTIQC_FIELDS.filter((field) => qc[field] !== null);
  const ofUmis = umiFigures(qc, 'en');
  const content = {
    id: 'varya_qc',
    section_name: 'Varya',
    description: 'Quality of each sample against its panel.',
    plot_type: 'table',
    pconfig: { id: 'varya_qc_table', title: 'Varya: sample quality' },
    headers: Object.fromEntries([
      ...MULTIQC_FIELDS.map(
        (field) => [field, { title: translate('en', { key: `qc:field.${field}` }) }] as const,
      ),
      ...ofUmis.map(({ key, label }) => [key, { title: label }] as const),
    ]),
    data: {
      [sample]: Object.fromEntries([
        ...known.map((field) => [field, qc[field]] as const),
        ...ofUmis.map(({ key, value }) => [key, value] as const),
      ]),
    },
  };
  return `${JSON.stringify(content, null, 2)}\n`;
}

/** Indented, but with each list of numbers on one line. */
export function formatQc(qc: Qc): string {
  return `${JSON.stringify(qc, null, 2).replace(/\[\n[\s\d.,]+\]/g, (list) => list.replace(/\s+/g, ''))}\n`;
}
