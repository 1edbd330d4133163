import { useState, type ReactNode } from 'react';
import type { Sample } from '../../core/contract/samples.js';
import { columnLabel, formatAllele, formatCell } from '../../core/format/variant-cell.js';
import { COLUMNS, type ColumnKey } from '../../core/variants/columns.js';
import type { VariantRow } from '../../core/variants/variant.js';
import { ListScreen } from '../components/ListScreen.js';
import { useEnvironment } from '../environment.js';

/** In the order in which they give way on a narrow terminal: the last go first. */
const SHOWN: ColumnKey[] = [
  'cdna',
  'func',
  'hz',
  'clinvar_CLNSIG',
  'protein',
  'impact',
  'gnomad_g_max',
  'ab',
  'read_depth',
  'exon',
  'dbsnp',
];

export function VariantsScreen({ isActive, sample }: { isActive: boolean; sample: Sample }): ReactNode {
  const { client, t, language } = useEnvironment();
  const [warnings, setWarnings] = useState<string[]>([]);
  // With no gene model every gene is unknown, and the place is all that tells one row from another.
  const hasGenes = 'genes' in (sample.result?.sources ?? {});
  const place = { label: t('tui:place'), text: formatAllele };
  const gene = {
    label: columnLabel('gene', language),
    text: (row: VariantRow) => formatCell(row, 'gene', language),
    maxWidth: 12,
  };
  const [first, last] = hasGenes ? [gene, place] : [place, gene];
  return (
    <ListScreen<VariantRow>
      isActive={isActive}
      queryLabel={t('tui:filter')}
      empty={t('tui:noVariants')}
      fetchPage={async (filter, page, signal) => {
        const found = await client.api.variants.list({ ...page, filter, sample_id: sample.id }, { signal });
        setWarnings(found.warnings);
        return found;
      }}
      columns={[
        {
          ...first,
          label: `  ${first.label}`,
          text: (row) => `${row.in_report ? '✓' : ' '} ${first.text(row)}`,
        },
        ...SHOWN.map((key) => ({
          label: columnLabel(key, language),
          text: (row: VariantRow) => formatCell(row, key, language),
          maxWidth: 20,
          isNumeric: /integer|decimal/.test(COLUMNS[key].type),
        })),
        last,
      ]}
      notice={(row) =>
        warnings[0] ??
        (row && [formatAllele(row), row.transcript, row.cdna, row.protein].filter(Boolean).join('  '))
      }
      bindings={({ row, change }) => [
        {
          keys: ['Space'],
          label: 'tui:keys.include',
          isHinted: true,
          run: () =>
            row &&
            change(
              client.api.variants.decide({ id: sample.id, variant_id: row.id, in_report: !row.in_report }),
            ),
        },
      ]}
    />
  );
}
