import type { Carrier } from '../../../core/contract/cohort.js';
import { columnLabel, formatCell } from '../../../core/format/variant-cell.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { requireProject } from '../../find.js';
import { fields } from '../../output/fields.js';
import { printPages } from '../../output/table.js';
import { COLUMNS, verb } from '../../verb.js';

export const search = verb<{ query: string; project?: string }>(
  ['<query>', '--project <name>', COLUMNS],
  async (connected, { query, project }) => {
    const { api, t, language, signal } = connected;
    const project_ids = project === undefined ? undefined : [(await requireProject(connected, project)).id];
    const ofVariant = (['gene', 'cdna', 'protein', 'hz'] as const).map((key) => ({
      key,
      label: columnLabel(key, language),
      value: ({ variant }: Carrier) => variant[key],
      text: ({ variant }: Carrier) => formatCell(variant as VariantRow, key, language),
    }));
    await printPages(
      connected,
      async (page) => {
        const found = await api.search.variants({ ...page, query, project_ids }, { signal });
        if (page.page === 1)
          [t('commands/variants:search.searched', { samples: found.samples }), ...found.warnings].forEach(
            connected.say,
          );
        return found;
      },
      [
        ...fields<Carrier>(connected, [
          'project',
          'sample',
          { key: 'cpra', value: ({ variant }) => variant.id },
        ]),
        ...ofVariant,
        {
          key: 'in_report',
          label: t('columns:in_report'),
          value: ({ in_report }) => in_report,
          text: ({ in_report, withheld }) =>
            formatCell({ in_report, withheld } as VariantRow, 'in_report', language),
        },
      ],
    );
  },
);
