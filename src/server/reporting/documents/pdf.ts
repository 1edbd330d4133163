import type { Content, TableCell } from 'pdfmake/interfaces.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import type { ReportContent } from '../drafts/content.js';
import type { DraftLists } from '../drafts/draft-lists.js';
import { findingKey, findingName } from '../drafts/finding.js';
import { FINDING_FACTS, type RowOf } from './fields.js';
import { depthPicture } from './pdf-depth-plot.js';
import { clinVarSummary, variantsForReview } from './pdf-draft.js';
import { bulletSection, labelled, listTable, pairs, tableSection, title, type Page } from './pdf-page.js';
import {
  AFTER_FIRST_PAGE,
  COLOURS,
  facts,
  paragraph,
  renderDocument,
  table,
  withBreakableWords,
} from './pdf-parts.js';
import { seriesSection } from './pdf-series.js';
import { showsScope, summary } from './pdf-summary.js';
import { treatmentSections } from './pdf-treatment.js';
import { printedFindings } from './word-findings.js';
import { wordReport } from './wording.js';

const FOOTER_NAME_LENGTH = 150;
const GENES_TO_A_LINE = 3;

function describeFinding({ t }: Page, row: RowOf<'findings'>): Content[] {
  const name = [row.gene, row.cdna || row.position, row.protein].filter(Boolean).join(' ');
  return [
    {
      text: [name, row.classification].filter(Boolean).join(' — '),
      bold: true,
      margin: [0, 8, 0, 2],
      headlineLevel: 1,
    },
    ...[row.conclusion, row.long_conclusion, row.description].filter(Boolean).map((text) => paragraph(text)),
    labelled(t('report:field.criteria'), row.criteria),
    row.evidence ? { ul: row.evidence.split('\n'), margin: [6, 0, 0, 3] } : [],
    ...FINDING_FACTS.map((fact) => labelled(t(`report:field.${fact}`), row[fact])),
  ];
}

function depthPictures({ report, language }: Page): Content[] {
  return printedFindings(report).flatMap((finding) => {
    const points = report.depthPlots.get(findingKey(finding));
    return points?.length ? depthPicture(findingName(finding), points, language) : [];
  });
}

function evidence(page: Page): Content[] {
  const { findings, germline_findings, secondary_findings } = page.text;
  const rows = [...findings, ...germline_findings, ...secondary_findings];
  if (rows.length === 0) return [];
  return [title(page, 'evidence'), ...rows.map((row) => describeFinding(page, row)), ...depthPictures(page)];
}

const overTime = ({ report, text, language }: Page) => seriesSection(report.series, text.series, language);

const hotspots = (page: Page) => tableSection(page, 'hotspots', [95, 115, 45, 65, '*']);

function genesExamined(page: Page): Content[] {
  const { text, t } = page;
  if (!text.coverage_summary) return [];
  const columns = ['gene', 'mean_depth', 'covered'] as const;
  const blocks = Math.min(GENES_TO_A_LINE, text.coverage.length);
  const inEachBlock = <Item>(items: (block: number) => Item[]) =>
    Array.from({ length: blocks }, (_, at) => items(at)).flat();
  const lines = Array.from({ length: Math.ceil(text.coverage.length / GENES_TO_A_LINE) }, (_, line) =>
    inEachBlock((block) =>
      columns.map((column): TableCell => ({
        text: text.coverage[line * blocks + block]?.[column] ?? '',
        bold: column === 'gene',
      })),
    ),
  );
  const headings = inEachBlock(() => columns.map((column) => t(`report:field.${column}`)));
  return [
    title(page, 'coverage'),
    paragraph(text.coverage_summary),
    blocks > 0
      ? table(
          headings,
          inEachBlock(() => [58, 39, 46]),
          lines,
        )
      : [],
  ];
}

function notAssessed(page: Page): Content[] {
  const { text } = page;
  return [
    text.gaps_summary ? [title(page, 'gaps'), paragraph(text.gaps_summary)] : [],
    listTable(page, 'gaps', [120, 56, 30, 48, 42, '*', 66]),
    showsScope(page) ? [] : bulletSection(page, 'not_assessed', text.not_assessed),
  ];
}

function quality(page: Page): Content[] {
  const { text } = page;
  return [
    title(page, 'qc_verdict'),
    paragraph(text.qc_verdict),
    ...text.qc_warnings.map((warning) => paragraph(warning.text, COLOURS.alert)),
    text.qc_figures.length > 0 ? facts(pairs(text.qc_figures), 165) : [],
  ];
}

function methodAndLimits(page: Page): Content[] {
  const { methods, limits, not_assessed } = page.text;
  const general = limits.filter(({ text }) => !not_assessed.some((each) => each.text === text));
  return [
    methods.length > 0 ? title(page, 'methods') : [],
    ...methods.map(({ text }) => paragraph(text)),
    bulletSection(page, 'limits', general),
  ];
}

function signatures(page: Page): Content[] {
  const rows = page.text.signatures.map(({ role, signer, signed }) => labelled(role, `${signer}, ${signed}`));
  return rows.length > 0 ? [title(page, 'signatures'), ...rows] : [];
}

const SECTIONS = [
  summary,
  () => AFTER_FIRST_PAGE,
  evidence,
  treatmentSections,
  overTime,
  hotspots,
  variantsForReview,
  clinVarSummary,
  genesExamined,
  notAssessed,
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
