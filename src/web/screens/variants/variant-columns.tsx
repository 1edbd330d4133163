import { Box, Checkbox } from '@mui/material';
import { useState } from 'react';
import { columnLabel, formatCell, isNotLoaded, UNKNOWN_VALUE } from '../../../core/format/variant-cell.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import { COLUMN_KEYS, COLUMNS, type Column, type ColumnKey } from '../../../core/variants/columns.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { TableColumn } from '../../components/DataTable.js';

const LAYOUT_KEY = 'varya.variantColumns';

/** The others take a width from their heading. */
const WIDTHS: Partial<Record<ColumnKey, number>> = {
  ...{ chrom: 76, pos: 92, ref: 64, alt: 64, gene: 96, cdna: 140, protein: 160 },
  ...{ func: 160, impact: 104, hz: 104, clinvar_CLNSIG: 170, transcript: 140, gnomad_g_max: 124 },
};

/** What a reviewer reads first stands first; the rest keep the registry's order. */
const LEADING: ColumnKey[] = [
  'gene',
  'cdna',
  'protein',
  'func',
  'impact',
  'clinvar_CLNSIG',
  'gnomad_g_max',
  'hz',
  'ab',
  'read_depth',
];

/** With no gene model, the place is all that tells one row from another. */
const LEADING_WITHOUT_GENES: ColumnKey[] = ['chrom', 'pos', 'ref', 'alt', 'hz', 'ab', 'read_depth'];

function colourOf(row: VariantRow, key: ColumnKey): string | undefined {
  if (row[key] === null) return 'text.secondary';
  if (key === 'impact') return { HIGH: 'error.main', MODERATE: 'warning.main' }[row.impact ?? ''];
  if (key === 'clinvar_CLNSIG')
    return /^(likely_)?pathogenic/i.test(row.clinvar_CLNSIG ?? '') ? 'error.main' : undefined;
  return key === 'hz' && row.filter && row.filter !== 'PASS' ? 'warning.main' : undefined;
}

export function variantColumns(
  language: Language,
  hasGenes: boolean,
  onInclude: (row: VariantRow, isIncluded: boolean) => void,
): TableColumn<VariantRow>[] {
  const t = translator(language);
  const keys = [...new Set([...(hasGenes ? LEADING : LEADING_WITHOUT_GENES), ...COLUMN_KEYS])].filter(
    (key) => key !== 'in_report',
  );
  const columns = keys.map((key): TableColumn<VariantRow> => {
    const headerName = columnLabel(key, language);
    const align = /integer|decimal/.test(COLUMNS[key].type) ? 'right' : 'left';
    return {
      ...{ field: key, headerName, align, headerAlign: align },
      width: WIDTHS[key] ?? Math.max(headerName.length * 7.5 + 30, 76),
      renderCell({ row }) {
        const text = formatCell(row, key, language);
        const title = text === UNKNOWN_VALUE && isNotLoaded(row, key) ? t('core:notLoaded') : text;
        return (
          <Box component="span" title={title} sx={{ color: colourOf(row, key) }}>
            {text}
          </Box>
        );
      },
    };
  });
  const inReport = columnLabel('in_report', language);
  const include: TableColumn<VariantRow> = {
    field: 'in_report',
    headerName: inReport,
    width: 88,
    hideable: false,
    renderCell: ({ row }) => (
      <Checkbox
        size="small"
        checked={row.in_report === true}
        onChange={(_, isIncluded) => onInclude(row, isIncluded)}
        slotProps={{ input: { 'aria-label': `${inReport}: ${row.id}` } }}
        sx={{ p: 0.5 }}
      />
    ),
  };
  return [include, ...columns];
}

type Visibility = Record<string, boolean>;

function savedVisibility(): Visibility {
  const defaults = Object.fromEntries(
    Object.entries<Column>(COLUMNS).map(([key, { shown }]) => [key, shown === true]),
  );
  try {
    return {
      ...defaults,
      ...(JSON.parse(localStorage.getItem(LAYOUT_KEY) ?? '{}') as Visibility),
      in_report: true,
    };
  } catch {
    return { ...defaults, in_report: true };
  }
}

/** Which columns are shown. The choice is kept in the browser. */
export function useColumnVisibility(): [Visibility, (next: Visibility) => void] {
  const [visibility, setVisibility] = useState(savedVisibility);
  const save = (next: Visibility) => {
    // The grid leaves a shown column out of its model.
    const whole = Object.fromEntries(COLUMN_KEYS.map((key) => [key, next[key] ?? true]));
    localStorage.setItem(LAYOUT_KEY, JSON.stringify(whole));
    setVisibility(whole);
  };
  return [visibility, save];
}
