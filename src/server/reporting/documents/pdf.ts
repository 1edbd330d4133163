import type { Content, Size, TableCell } from 'pdfmake/interfaces.js';
import { EMPTY_VALUE, formatNumber } from '../../../core/format/values.js';
import { clinvarWords } from '../../../core/format/variant-cell.js';
import { translator, type Language, type Translate } from '../../../core/i18n/translate.js';
import { fromJson } from '../../platform/database/values.js';
import type { ReportContent } from '../drafts/content.js';
import { MAX_GENES_NAMED, type DraftLists } from '../drafts/draft-lists.js';
import { findingKey, findingName } from '../drafts/finding.js';
import { LIST_FIELDS, type ReportText, type RowOf } from './fields.js';
import { depthPicture } from './pdf-depth-plot.js';
import {
  banner,
  COLOURS,
  facts,
  heading,
  note,
  paragraph,
  renderDocument,
  table,
  withBreakableWords,
} from './pdf-parts.js';
import { seriesSection } from './pdf-series.js';
import { treatmentSections } from './pdf-treatment.js';
import { printedFindings, wordCall } from './word-findings.js';
import { wordReport } from './wording.js';

interface Page {
  report: ReportContent;
  text: ReportText;
  lists: DraftLists | null;
  language: Language;
  t: Translate;
}
type FindingText = RowOf<'findings'>;

const FOOTER_NAME_LENGTH = 150;

const title = ({ t }: Page, field: string) => heading(t(`report:field.${field}`));
const pairs = (rows: RowOf<'details'>[]) => rows.map(({ label, value }): [string, string] => [label, value]);
const labelled = (label: string, value: string, color = COLOURS.ink): Content =>
  value ? { text: [{ text: `${label}: `, color: COLOURS.muted }, value], color, margin: [0, 1, 0, 2] } : [];

function identification({ text, t }: Page): Content[] {
  return [
    { text: text.title, fontSize: 18, bold: true, color: COLOURS.accent },
    {
      text: [text.research_type, t('report:numbered', { number: text.number })].filter(Boolean).join(' · '),
      color: COLOURS.muted,
      margin: [0, 2, 0, 6],
    },
    text.notices.length > 0 ? banner(text.notices.join('\n'), COLOURS.alert) : [],
    facts(pairs(text.details)),
    ...text.referral.map(({ label, value }) => labelled(label, value)),
  ];
}

function conclusion(page: Page): Content[] {
  const { text } = page;
  return [
    title(page, 'conclusion'),
    banner(text.outcome, COLOURS.accent),
    text.conclusion ? paragraph(text.conclusion) : [],
    text.limitations.length > 0
      ? [title(page, 'limitations'), { ul: text.limitations.map((limitation) => limitation.text) }]
      : [],
  ];
}

function variantTable(
  { t }: Page,
  rows: FindingText[],
  verdict: 'classification' | 'clinvar',
  label: string = verdict,
): Content {
  const lines = (main: string, ...rest: string[]): TableCell => [
    { text: main || EMPTY_VALUE, bold: verdict === 'classification' },
    ...rest.flatMap((text) => (text ? { text, color: COLOURS.muted } : [])),
  ];
  return table(
    [t('report:field.gene'), t('report:change'), t('report:field.genotype'), t(`report:field.${label}`)],
    [86, 175, 104, 106],
    rows.map((row) => [
      lines(row.gene, row.transcript),
      lines(
        [row.cdna, row.protein].filter(Boolean).join('  '),
        row.position,
        row.effect,
        verdict === 'clinvar' ? row.comment : '',
      ),
      [
        lines(row.genotype, row.reads),
        row.warnings ? { text: row.warnings, color: COLOURS.alert } : [],
      ] as TableCell,
      lines(row[verdict]),
    ]),
  );
}

function describeFindings(page: Page, rows: FindingText[], hasTiers = false): Content[] {
  if (rows.length === 0) return [];
  const facts = [
    'nomenclature',
    'criteria',
    'origin',
    'phase',
    'method',
    'confirmation',
    'clinvar',
    'diseases',
    'inheritance',
    'comment',
  ] as const;
  return [
    variantTable(page, rows, 'classification', hasTiers ? 'tier' : 'classification'),
    ...rows.flatMap((row): Content[] => [
      {
        text: [row.gene, row.cdna || row.position].join(' ').trim(),
        bold: true,
        margin: [0, 8, 0, 2],
        headlineLevel: 1,
      },
      ...[row.conclusion, row.long_conclusion, row.description]
        .filter(Boolean)
        .map((text) => paragraph(text)),
      ...facts.map((name) => labelled(page.t(`report:field.${name}`), row[name])),
    ]),
  ];
}

function depthPictures({ report, language }: Page): Content[] {
  return printedFindings(report).flatMap((finding) => {
    const points = report.depthPlots.get(findingKey(finding));
    return points?.length ? depthPicture(findingName(finding), points, language) : [];
  });
}

function findings(page: Page): Content[] {
  const { text } = page;
  const hasTiers = page.report.sample.type_vc === 'somat';
  return [
    title(page, 'findings'),
    text.no_findings ? paragraph(text.no_findings) : describeFindings(page, text.findings, hasTiers),
    text.germline_findings.length > 0 ? title(page, 'germline_findings') : [],
    describeFindings(page, text.germline_findings),
    text.secondary_findings.length > 0 ? title(page, 'secondary_findings') : [],
    describeFindings(page, text.secondary_findings, hasTiers),
    ...depthPictures(page),
    note(text.secondary_notice),
  ];
}

const overTime = ({ report, text, language }: Page) => seriesSection(report.series, text.series, language);

function listTable({ text, t }: Page, list: 'biomarkers' | 'hotspots' | 'gaps', widths: Size[]): Content {
  const columns: readonly string[] = LIST_FIELDS[list];
  const rows: Record<string, string>[] = text[list];
  if (rows.length === 0) return [];
  return table(
    columns.map((column) => t(`report:field.${column}`)),
    widths,
    rows.map((row) => columns.map((column) => row[column] ?? '')),
  );
}

function biomarkers(page: Page): Content[] {
  return page.text.biomarkers.length > 0
    ? [title(page, 'biomarkers'), listTable(page, 'biomarkers', [130, 140, '*'])]
    : [];
}

function hotspots(page: Page): Content[] {
  return page.text.hotspots.length > 0
    ? [title(page, 'hotspots'), listTable(page, 'hotspots', [95, 115, 45, 65, '*'])]
    : [];
}

function variantsForReview(page: Page): Content[] {
  const { t, lists, report, language } = page;
  if (!lists || !report.measured) return [];
  const { rows, count } = lists.candidates;
  const sources = fromJson(report.measured.run.sources);
  const lacking = ['genes', 'clinvar'].filter((source) => !(source in sources));
  const worded = rows.map((row) => wordCall(row, report.sample.type_vc === 'somat', language));
  return [
    heading(t('report:candidates.heading')),
    note(t('report:candidates.rule', { all: formatNumber(report.measured.run.variants_count, language) })),
    ...lacking.map((source) => paragraph(t(`report:candidates.without.${source}`), COLOURS.alert)),
    rows.length > 0 ? variantTable(page, withBreakableWords(worded), 'clinvar') : [],
    count === 0 && lacking.length < 2 ? paragraph(t('report:candidates.none')) : [],
    count > rows.length
      ? paragraph(
          t('report:excerpt', { shown: rows.length, all: count, file: 'variants.tsv' }),
          COLOURS.alert,
        )
      : [],
  ];
}

function clinVarSummary({ lists, t, language }: Page): Content[] {
  if (!lists?.significances?.length) return [];
  const rows = lists.significances.map(({ significance, isUnknown, count, genes }) => [
    significance
      ? clinvarWords(significance, language)
      : t(`report:clinvar.${isUnknown ? 'unknown' : 'absent'}`),
    formatNumber(count, language),
    genes.slice(0, MAX_GENES_NAMED).join(', ') + (genes.length > MAX_GENES_NAMED ? ', …' : ''),
  ]);
  const headings = [t('report:clinvar.significance'), t('core:field.variants'), t('report:clinvar.genes')];
  return [heading(t('report:clinvar.heading')), table(headings, [200, 55, '*'], rows)];
}

function quality(page: Page): Content[] {
  const { text } = page;
  return [
    title(page, 'qc_verdict'),
    paragraph(text.qc_verdict),
    ...text.qc_warnings.map((warning) => paragraph(warning.text, COLOURS.alert)),
    text.qc_figures.length > 0 ? facts(pairs(text.qc_figures), 165) : [],
    text.gaps_summary ? [title(page, 'gaps'), paragraph(text.gaps_summary)] : [],
    listTable(page, 'gaps', [120, 56, 30, 48, 42, '*', 66]),
  ];
}

function methodAndLimits(page: Page): Content[] {
  const { methods, limits } = page.text;
  return [
    methods.length > 0 ? title(page, 'methods') : [],
    ...methods.map(({ text }) => paragraph(text)),
    title(page, 'limits'),
    { ul: limits.map(({ text }) => text) },
  ];
}

function signatures(page: Page): Content[] {
  const rows = page.text.signatures.map(({ role, signer, signed }) => labelled(role, `${signer}, ${signed}`));
  return rows.length > 0 ? [title(page, 'signatures'), ...rows] : [];
}

const SECTIONS = [
  identification,
  conclusion,
  findings,
  biomarkers,
  treatmentSections,
  overTime,
  hotspots,
  variantsForReview,
  clinVarSummary,
  quality,
  methodAndLimits,
  signatures,
];

export function renderPdf(
  report: ReportContent,
  language: Language,
  lists: DraftLists | null,
): Promise<Buffer> {
  const t = translator(language);
  const text = withBreakableWords(wordReport(report, language));
  const number = [
    t('report:numbered', { number: text.number }),
    ...(report.signing ? [] : [t('report:draft')]),
  ];
  return renderDocument({
    info: { title: `${text.title}: ${text.sample}`, creator: 'Varya' },
    language,
    content: SECTIONS.map((section) => section({ report, text, lists, language, t })),
    footer: (page, pages) => ({
      columns: [
        text.patient.slice(0, FOOTER_NAME_LENGTH),
        { text: [...number, t('report:page', { page, pages })].join(' · '), alignment: 'right', width: 210 },
      ],
      fontSize: 8,
      color: COLOURS.muted,
      margin: [46, 18, 46, 0],
    }),
  });
}
