import type { Content } from 'pdfmake/interfaces.js';
import type { Translate } from '../../../core/i18n/translate.js';
import type { ReportText } from './fields.js';
import { COLOURS, heading, note, paragraph, table } from './pdf-parts.js';

const withDetail = (main: string, detail: string): Content[] => [
  { text: main },
  { text: detail, color: COLOURS.muted },
];

export function treatmentSections({ text, t }: { text: ReportText; t: Translate }): Content[] {
  const label = (name: string) => t(`report:field.${name}`);
  const { therapies, therapies_note, wild_type, wild_type_note, not_wild_type } = text;
  return [
    therapies_note ? heading(label('therapies')) : [],
    therapies.length > 0
      ? table(
          ['finding', 'therapy', 'response', 'level', 'tumour_type', 'source'].map(label),
          [82, 86, 78, 36, 84, '*'],
          therapies.map((row) => [
            withDetail(row.finding, row.filed_under),
            { text: row.therapy, bold: true },
            row.response,
            row.level,
            row.tumour_type,
            row.source,
          ]),
        )
      : [],
    therapies_note ? (therapies.length > 0 ? note : paragraph)(therapies_note) : [],
    wild_type_note ? heading(label('wild_type')) : [],
    wild_type.length > 0
      ? [
          table(
            ['gene', 'place', 'depth', 'detection_limit'].map(label),
            [86, 175, 80, '*'],
            wild_type.map((row) => [row.gene, row.place, row.depth, row.detection_limit]),
          ),
          note(wild_type_note),
        ]
      : [],
    not_wild_type ? [heading(label('not_wild_type')), paragraph(not_wild_type)] : [],
  ];
}
