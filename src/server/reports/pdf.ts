import type { Content, TableCell } from 'pdfmake/interfaces.js';
import { describeCheck } from '../../core/analysis/describe-qc.js';
import { EMPTY_VALUE, formatDate, formatNumber } from '../../core/format/values.js';
import { columnLabel, formatAllele, formatCell } from '../../core/format/variant-cell.js';
import { translate, translator, type Language, type Translate } from '../../core/i18n/translate.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { ReportContent } from './content.js';
import { banner, COLOURS, facts, heading, note, paragraph, renderDocument, table } from './pdf-parts.js';

interface Page {
  report: ReportContent;
  language: Language;
  t: Translate;
}

const COUNTS = ['total_reads', 'pf_reads_aligned', 'target_territory', 'no_covered_nucleotides'] as const;
const MEASURES = [
  ...(['on_target_reads', 'percent_duplication', 'mean_dp', 'dp15', 'dp30', 'dp100'] as const),
  ...(['uniformity_cov', 'contamination_value'] as const),
];
const GENES_NAMED = 8;

function identification({ report, t, language }: Page): Content[] {
  const { sample, provenance } = report;
  return [
    { text: t('report:title'), fontSize: 18, bold: true, color: COLOURS.accent },
    banner(t('report:draftNotice'), COLOURS.alert),
    facts([
      [t('core:field.sample'), sample.name],
      [t('core:field.project'), report.projectName],
      [t('core:field.panel'), report.panelName],
      [t('core:field.sex'), t(`qc:sex.${provenance.sample.sex}`)],
      [t('core:field.genome'), report.assembly],
      [
        t('report:analysis'),
        `${t(`core:type.${provenance.settings.type}`)}, ${t(`core:method.${provenance.settings.method}`)}`,
      ],
      [t('report:variantsCalled'), formatNumber(report.variantsCount, language)],
      [t('report:analysed'), formatDate(report.analysed)],
      [t('report:issued'), formatDate(report.issued)],
    ]),
  ];
}

function variantTable({ language, t }: Page, rows: VariantRow[]): Content {
  const cell = (row: VariantRow, key: string) => formatCell(row, key, language);
  const lines = (main: string, ...rest: (string | null)[]): TableCell => [
    main,
    ...rest.flatMap((text) => (text ? { text, color: COLOURS.muted } : [])),
  ];
  const label = (key: string) => columnLabel(key, language);
  return table(
    [label('gene'), t('report:change'), label('func'), label('hz'), label('clinvar_CLNSIG')],
    [70, 165, 82, 66, 80],
    rows.map((row) => [
      lines(cell(row, 'gene'), row.transcript),
      lines(
        [row.cdna, row.protein].filter(Boolean).join('  ') || EMPTY_VALUE,
        formatAllele(row),
        row.comment,
      ),
      cell(row, 'func'),
      lines(
        cell(row, 'hz'),
        t('report:reads', { alt: cell(row, 'allele_depth'), all: cell(row, 'read_depth') }),
      ),
      cell(row, 'clinvar_CLNSIG'),
    ]),
  );
}

function findings(page: Page): Content[] {
  const { t, report } = page;
  const { included, noLongerCalled, candidates, sources } = report;
  const lacking = ['genes', 'clinvar'].filter((source) => !(source in sources));
  return [
    heading(t('report:included.heading')),
    included.length > 0 ? variantTable(page, included) : paragraph(t('report:included.none')),
    ...noLongerCalled.map((key) => paragraph(t('report:included.noLongerCalled', { key }), COLOURS.alert)),
    heading(t('report:candidates.heading')),
    note(t('report:candidates.rule')),
    ...lacking.map((source) => paragraph(t(`report:candidates.without.${source}`), COLOURS.alert)),
    candidates.count > 0
      ? variantTable(page, candidates.rows)
      : lacking.length < 2
        ? paragraph(t('report:candidates.none'))
        : [],
    candidates.count > candidates.rows.length
      ? paragraph(
          t('report:excerpt', { shown: candidates.rows.length, all: candidates.count, file: 'variants.tsv' }),
          COLOURS.alert,
        )
      : [],
  ];
}

function clinVarSummary({ report: { significances }, t, language }: Page): Content[] {
  if (!significances?.length) return [];
  const rows = significances.map(({ significance, count, genes }) => [
    significance?.replaceAll('_', ' ') ?? t('report:clinvar.absent'),
    formatNumber(count, language),
    genes.slice(0, GENES_NAMED).join(', ') + (genes.length > GENES_NAMED ? ', …' : ''),
  ]);
  const headings = [t('report:clinvar.significance'), t('core:field.variants'), t('report:clinvar.genes')];
  return [heading(t('report:clinvar.heading')), table(headings, [200, 55, '*'], rows)];
}

function quality({ report: { qc }, t, language }: Page): Content[] {
  if (qc.verdict === null) return [heading(t('report:qc.heading')), paragraph(t('report:qc.noReads'))];
  const figure = (name: (typeof COUNTS | typeof MEASURES)[number], decimals: number): [string, string] => [
    t(`qc:field.${name}`),
    formatNumber(qc[name], language, decimals),
  ];
  return [
    heading(`${t('report:qc.heading')}: ${t(`qc:verdict.${qc.verdict}`)}`),
    ...qc.checks
      .filter(({ verdict }) => verdict !== 'pass')
      .map((check) => paragraph(translate(language, describeCheck(check, qc, language)), COLOURS.alert)),
    facts([...COUNTS.map((name) => figure(name, 0)), ...MEASURES.map((name) => figure(name, 1))]),
    qc.contamination.reason ? note(t(`qc:contamination.${qc.contamination.reason}`)) : [],
  ];
}

function coverageGaps({ report: { gaps, qc }, t, language }: Page): Content[] {
  if (!gaps || !qc.coverage) return [];
  const number = (value: number | null) => formatNumber(value, language);
  const { min_depth: depth, gap_bases, required_bases } = qc.coverage;
  const title = heading(t('report:gaps.heading'));
  if (gaps.count === 0) return [title, paragraph(t('report:gaps.none', { depth }))];
  const headings = ['place', 'gene', 'exon', 'bases', 'depth', 'reason', 'pathogenic'].map((name) =>
    t(`report:gaps.${name}`),
  );
  const rows = gaps.rows.map((gap) => [
    `${gap.chrom}:${gap.start + 1}-${gap.end}`,
    gap.gene ?? EMPTY_VALUE,
    ...[gap.exon, gap.bases, gap.min_dp].map(number),
    t(`qc:gap.${gap.reason}`),
    number(gap.pathogenic_count),
  ]);
  return [
    title,
    paragraph(t('report:gaps.summary', { bases: number(gap_bases), all: number(required_bases), depth })),
    table(headings, [120, 56, 30, 48, 42, '*', 66], rows),
    gaps.count > rows.length
      ? note(t('report:excerpt', { shown: rows.length, all: gaps.count, file: 'coverage-gaps.tsv' }))
      : [],
  ];
}

function methodAndLimits({ report: { provenance, sources }, t }: Page): Content[] {
  const versions = (record: Record<string, string | null>) =>
    Object.entries(record)
      .map((entry) => entry.filter(Boolean).join(' '))
      .join('; ') || EMPTY_VALUE;
  return [
    heading(t('report:method.heading')),
    paragraph(
      t('report:method.programs', {
        programs: versions({ Varya: provenance.varya, ...provenance.programs }),
      }),
    ),
    paragraph(t('report:method.sources', { sources: versions(sources) })),
    heading(t('report:limits.heading')),
    { ul: ['scope', 'copyNumber', 'negative', 'device'].map((name) => t(`report:limits.${name}`)) },
  ];
}

export function renderPdf(report: ReportContent, language: Language): Promise<Buffer> {
  const t = translator(language);
  const sections = [identification, findings, clinVarSummary, quality, coverageGaps, methodAndLimits];
  return renderDocument({
    info: { title: `${t('report:title')}: ${report.sample.name}`, creator: 'Varya' },
    language,
    watermark: { text: t('report:draft'), color: COLOURS.alert, opacity: 0.05, bold: true },
    content: sections.map((section) => section({ report, language, t })),
    footer: (page, pages) => ({
      columns: [
        `${report.sample.name} · ${t('report:draft')}`,
        { text: t('report:page', { page, pages }), alignment: 'right', width: 100 },
      ],
      fontSize: 8,
      color: COLOURS.muted,
      margin: [46, 18, 46, 0],
    }),
  });
}
