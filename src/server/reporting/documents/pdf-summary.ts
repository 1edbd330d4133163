// The first page, which a doctor can act on without the rest.
import type { Content, TableCell } from 'pdfmake/interfaces.js';
import { EMPTY_VALUE } from '../../../core/format/values.js';
import type { RowOf } from './fields.js';
import { bulletSection, labelled, pairs, tableSection, title, type Page } from './pdf-page.js';
import { banner, COLOURS, facts, note, paragraph, table } from './pdf-parts.js';

function identification({ text, t }: Page): Content[] {
  const signed = text.signatures.map(({ role, signer }) => `${role}: ${signer}`);
  return [
    { text: text.title, fontSize: 18, bold: true, color: COLOURS.accent },
    {
      text: [text.research_type, t('report:numbered', { number: text.number }), ...signed]
        .filter(Boolean)
        .join(' · '),
      color: COLOURS.muted,
      margin: [0, 2, 0, 6],
    },
    text.notices.length > 0 ? banner(text.notices.join('\n'), COLOURS.alert) : [],
    facts(pairs(text.details)),
    ...text.referral.map(({ label, value }) => labelled(label, value)),
  ];
}

export const cellOf = (main: string, ...rest: string[]): Content[] => [
  { text: main || EMPTY_VALUE, bold: true },
  ...rest.flatMap((text) => (text ? { text, color: COLOURS.muted } : [])),
];

function findingsTable({ t }: Page, rows: RowOf<'findings'>[], isSomatic: boolean): Content {
  const headings = isSomatic
    ? [
        t('report:field.finding'),
        t('report:field.effect'),
        t('report:summary.fraction'),
        t('report:field.tier'),
      ]
    : [
        t('report:field.finding'),
        t('report:summary.disease'),
        t('report:summary.zygosity'),
        t('report:field.classification'),
      ];
  const cells = (row: RowOf<'findings'>): TableCell[] => [
    cellOf([row.gene, row.cdna || row.position].join(' ').trim(), row.protein, row.transcript),
    isSomatic ? row.effect : cellOf(row.disease || t('report:disease.unknown'), row.inheritance),
    [
      ...cellOf(row.genotype, row.origin || (isSomatic ? '' : t('report:summary.noOrigin')), row.phase),
      row.warnings ? { text: row.warnings, color: COLOURS.alert } : [],
    ],
    cellOf(row.classification),
  ];
  return table(headings, [120, 125, 146, 80], rows.map(cells));
}

function findings(page: Page): Content[] {
  const { text, report } = page;
  const isTumour = report.sample.type_vc === 'somat';
  const section = (list: 'findings' | 'germline_findings' | 'secondary_findings', isSomatic: boolean) =>
    text[list].length > 0 ? [title(page, list), findingsTable(page, text[list], isSomatic)] : [];
  return [
    text.no_findings ? paragraph(text.no_findings) : section('findings', isTumour),
    section('germline_findings', false),
    section('secondary_findings', isTumour),
  ];
}

/** Whoever reads that nothing was found must see on the same page what was not looked for. */
export const showsScope = ({ report }: Page): boolean =>
  /^(negative|vus)$/.test(report.signing?.status ?? '');

export function summary(page: Page): Content[] {
  const { text } = page;
  return [
    identification(page),
    banner(text.outcome, COLOURS.accent),
    findings(page),
    tableSection(page, 'familial_variants', [150, 100, '*']),
    tableSection(page, 'biomarkers', [130, 140, '*']),
    text.conclusion ? [title(page, 'conclusion'), paragraph(text.conclusion)] : [],
    bulletSection(page, 'next_steps', text.next_steps),
    showsScope(page) ? bulletSection(page, 'not_assessed', text.not_assessed) : [],
    bulletSection(page, 'limitations', text.limitations),
    note(text.secondary_notice),
  ];
}
