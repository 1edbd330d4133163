import { translator, type Language } from '../../../core/i18n/translate.js';
import { LIST_FIELDS, type ListField, FINDING_FACTS } from './fields.js';
import { paragraph, table, wordDocument, type Style, PAGE_BREAK } from './word-xml.js';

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

const FINDING_LISTS = ['findings', 'germline_findings', 'secondary_findings'] as const;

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
  const summary = (list: ListField) =>
    when(
      `${list}.length`,
      heading(list),
      table(
        [2800, 3000, 2500, 1700],
        [
          [label('finding'), t('report:summary.disease'), label('genotype'), label('classification')].map(
            (text) => paragraph(text, 'Muted'),
          ),
          ...repeatedRow(list, [
            paragraph('{{$row.gene}} {{$row.cdna}} {{$row.protein}}', 'Emphatic') +
              field('$row.transcript', 'Muted'),
            field('$row.disease') + field('$row.inheritance', 'Muted'),
            field('$row.genotype') + field('$row.origin', 'Muted') + field('$row.warnings', 'Warning'),
            field('$row.classification', 'Emphatic'),
          ]),
        ],
      ),
    );
  const fact = (column: string) =>
    when(`$row.${column}`, paragraph(`${label(column)}: {{$row.${column}}}`, 'Muted'));
  const evidence = (list: ListField) =>
    each(
      list,
      paragraph('{{$row.gene}} {{$row.cdna}} {{$row.protein}} — {{$row.classification}}', 'Emphatic'),
      ...['conclusion', 'long_conclusion', 'description'].map((column) => optional(`$row.${column}`)),
      fact('criteria'),
      optional('$row.evidence'),
      ...['phase', ...FINDING_FACTS].map(fact),
    );
  const lines = (list: ListField) => when(`${list}.length`, heading(list), each(list, field('$row.text')));
  const number = t('report:numbered', { number: 'NUMBER' }).replace('NUMBER', '{{number}}');
  const body = [
    [
      field('title', 'Title'),
      optional('research_type', 'Muted'),
      paragraph(number, 'Muted'),
      table(
        [2000, 3000, 2000, 3000],
        repeatedRow('paired_details', [
          field('$row.label', 'Muted'),
          field('$row.value'),
          field('$row.next_label', 'Muted'),
          field('$row.next_value'),
        ]),
      ),
    ],
    each('referral', paragraph('{{$row.label}}: {{$row.value}}')),
    [heading('outcome'), field('outcome', 'Emphatic'), optional('no_findings')],
    FINDING_LISTS.map(summary),
    when(
      'familial_variants.length',
      heading('familial_variants'),
      listTable('familial_variants', [3000, 2200, 4800]),
    ),
    when('biomarkers.length', heading('biomarkers'), listTable('biomarkers', [2800, 3000, 4200])),
    when('conclusion', heading('conclusion'), field('conclusion')),
    [lines('next_steps'), lines('limitations'), optional('secondary_notice', 'Muted'), PAGE_BREAK],
    FINDING_LISTS.map((list) =>
      when(
        `${list}.length`,
        paragraph(`${label('evidence')}: ${label(list).toLowerCase()}`, 'Heading1'),
        evidence(list),
      ),
    ),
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
    when('hotspots.length', heading('hotspots'), listTable('hotspots', [2000, 2400, 1100, 1500, 3000])),
    when('coverage_summary', heading('coverage'), field('coverage_summary')),
    when('coverage.length', listTable('coverage', [2500, 3500, 2000, 2000])),
    when('gaps_summary', heading('gaps'), field('gaps_summary')),
    when('gaps.length', listTable('gaps', [2500, 1200, 800, 1200, 1000, 1900, 1400])),
    [
      heading('qc_verdict'),
      field('qc_verdict'),
      each('qc_warnings', field('$row.text', 'Warning')),
      pairs('qc_figures'),
    ],
    [lines('methods'), lines('limits')],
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
