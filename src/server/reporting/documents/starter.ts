import { translator, type Language } from '../../../core/i18n/translate.js';
import { LIST_FIELDS, type ListField } from './fields.js';
import { paragraph, table, wordDocument, type Style } from './word-xml.js';

const field = (name: string, style?: Style) => paragraph(`{{${name}}}`, style);
const when = (name: string, ...content: string[]) =>
  [field(`IF ${name}`), ...content, field('END-IF')].join('');
const optional = (name: string, style?: Style) => when(name, field(name, style));
const each = (list: ListField, ...content: string[]) =>
  [field(`FOR row IN ${list}`), ...content, field('END-FOR row')].join('');
const repeatedRow = (list: ListField, cells: string[]) => [
  [field(`FOR row IN ${list}`)],
  cells,
  [field('END-FOR row')],
];
const pairs = (list: ListField) =>
  when(
    `${list}.length`,
    table([4000, 6000], repeatedRow(list, [field('$row.label', 'Muted'), field('$row.value')])),
  );

/** The template that is used where a laboratory has none, and from which it can make its own. */
export function starterTemplate(language: Language): Promise<Buffer> {
  const t = translator(language);
  const label = (name: string) => t(`report:field.${name}`);
  const heading = (name: string) => paragraph(label(name), 'Heading1');
  const listTable = (list: 'biomarkers' | ListField, widths: number[]) =>
    table(widths, [
      LIST_FIELDS[list].map((column) => paragraph(label(column), 'Muted')),
      ...repeatedRow(
        list,
        LIST_FIELDS[list].map((column) => field(`$row.${column}`)),
      ),
    ]);
  const therapies = table(
    [2300, 2100, 2100, 1000, 2500],
    [
      ['finding', 'therapy', 'response', 'level', 'tumour_type'].map((column) =>
        paragraph(label(column), 'Muted'),
      ),
      ...repeatedRow('therapies', [
        field('$row.finding') + field('$row.filed_under', 'Muted'),
        ...['therapy', 'response', 'level'].map((column) => field(`$row.${column}`)),
        field('$row.tumour_type') + field('$row.source', 'Muted'),
      ]),
    ],
  );
  const facts = [
    'transcript',
    'position',
    'effect',
    'nomenclature',
    'genotype',
    'reads',
    'criteria',
    'origin',
    'phase',
    'clinvar',
    'diseases',
    'inheritance',
    'method',
    'confirmation',
    'comment',
  ];
  const findings = (list: ListField) =>
    each(
      list,
      paragraph('{{$row.gene}} {{$row.cdna}} {{$row.protein}} — {{$row.classification}}', 'Emphatic'),
      ...['conclusion', 'long_conclusion', 'description'].map((column) => optional(`$row.${column}`)),
      optional('$row.warnings', 'Warning'),
      ...facts.map((column) =>
        when(`$row.${column}`, paragraph(`${label(column)}: {{$row.${column}}}`, 'Muted')),
      ),
    );
  const number = t('report:numbered', { number: 'NUMBER' }).replace('NUMBER', '{{number}}');
  const body = [
    [
      field('title', 'Title'),
      optional('research_type', 'Muted'),
      paragraph(number, 'Muted'),
      pairs('details'),
    ],
    each('referral', paragraph('{{$row.label}}: {{$row.value}}')),
    [heading('conclusion'), field('outcome', 'Emphatic'), optional('conclusion')],
    when('limitations.length', heading('limitations'), each('limitations', field('$row.text'))),
    [heading('findings'), optional('no_findings'), findings('findings')],
    when('germline_findings.length', heading('germline_findings'), findings('germline_findings')),
    when('secondary_findings.length', heading('secondary_findings'), findings('secondary_findings')),
    optional('secondary_notice', 'Muted'),
    when('therapies_note', heading('therapies')),
    when('therapies.length', therapies),
    optional('therapies_note', 'Muted'),
    when(
      'wild_type.length',
      heading('wild_type'),
      listTable('wild_type', [2000, 4000, 1800, 2200]),
      field('wild_type_note', 'Muted'),
    ),
    when('not_wild_type', heading('not_wild_type'), field('not_wild_type')),
    when('series.length', heading('series'), listTable('series', [3000, 2200, 1300, 3500])),
    when('biomarkers.length', heading('biomarkers'), listTable('biomarkers', [2800, 3000, 4200])),
    when('hotspots.length', heading('hotspots'), listTable('hotspots', [2000, 2400, 1100, 1500, 3000])),
    [
      heading('qc_verdict'),
      field('qc_verdict'),
      each('qc_warnings', field('$row.text', 'Warning')),
      pairs('qc_figures'),
    ],
    when('gaps_summary', heading('gaps'), field('gaps_summary')),
    when('gaps.length', listTable('gaps', [2500, 1200, 800, 1200, 1000, 1900, 1400])),
    when('methods.length', heading('methods'), each('methods', field('$row.text'))),
    [heading('limits'), each('limits', field('$row.text'))],
    when(
      'signatures.length',
      heading('signatures'),
      each('signatures', paragraph('{{$row.role}}: {{$row.signer}}, {{$row.signed}}')),
    ),
  ];
  return wordDocument(
    body.flat().join(''),
    `{{patient}} · ${number} · ${t('report:page', { page: 'PAGE', pages: 'NUMPAGES' })}`,
  );
}
