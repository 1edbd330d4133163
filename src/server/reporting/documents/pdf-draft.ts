// The lists that only a draft has.
import type { Content } from 'pdfmake/interfaces.js';
import { formatNumber } from '../../../core/format/values.js';
import { clinvarWords } from '../../../core/format/variant-cell.js';
import { fromJson } from '../../platform/database/values.js';
import { MAX_GENES_NAMED } from '../drafts/draft-lists.js';
import type { RowOf } from './fields.js';
import type { Page } from './pdf-page.js';
import { COLOURS, heading, note, paragraph, table, withBreakableWords } from './pdf-parts.js';
import { cellOf } from './pdf-summary.js';
import { wordCall } from './word-findings.js';

function callsTable({ t }: Page, rows: RowOf<'findings'>[]): Content {
  return table(
    [t('report:field.gene'), t('report:change'), t('report:field.genotype'), t('report:field.clinvar')],
    [86, 175, 104, 106],
    rows.map((row) => [
      cellOf(row.gene, row.transcript),
      cellOf([row.cdna, row.protein].filter(Boolean).join('  '), row.position, row.effect, row.comment),
      [...cellOf(row.genotype, row.reads), row.warnings ? { text: row.warnings, color: COLOURS.alert } : []],
      cellOf(row.clinvar),
    ]),
  );
}

export function variantsForReview(page: Page): Content[] {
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
    rows.length > 0 ? callsTable(page, withBreakableWords(worded)) : [],
    count === 0 && lacking.length < 2 ? paragraph(t('report:candidates.none')) : [],
    count > rows.length
      ? paragraph(
          t('report:excerpt', { shown: rows.length, all: count, file: 'variants.tsv' }),
          COLOURS.alert,
        )
      : [],
  ];
}

export function clinVarSummary({ lists, t, language }: Page): Content[] {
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
