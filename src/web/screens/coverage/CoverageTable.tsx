import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import {
  COVERAGE_ROWS,
  type CoverageTable as Table,
  type DepthFigures,
} from '../../../core/analysis/coverage.js';
import type { Page } from '../../../core/contract/common.js';
import { formatNumber } from '../../../core/format/values.js';
import type { Call } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { DataTable, type Column } from '../../components/DataTable.js';
import { useList } from '../../components/list-state.js';
import { colourOf, coverageInput, regionOf, type CoverageProps } from './coverage-query.js';

type Row = Record<string, string | number | null>;

const SORTED = /^(gene|bases|mean_dp|min_dp|percent_at_min_depth|pathogenic_count|reads|ratio|spread)$/;
const PLACE = /^(chrom|start|end|strand|region)$/;
const TEXT = /^(gene|name|transcript|reason|pathogenic|state)$/;
const DEPTHS = /^dp\d+$/;

export function CoverageTable({ table, ...props }: CoverageProps & { table: Table }): ReactNode {
  const { t, language } = useLanguage();
  const region = regionOf(props.list);
  const { list, query } = useList(api.coverage[table] as Call<object, Page<Row>>, () => ({
    ...coverageInput(props),
    region: table === 'exons' && region === 'gene' ? 'mRNA' : region,
  }));
  const show = (field: string) => (row: Row) => {
    const value = row[field];
    if (field === 'reason') return t(`qc:gap.${value}`);
    if (field === 'state') return t(`copy-number:state.${value}`);
    if (typeof value !== 'number') return value?.replaceAll('&', ', ');
    const text = formatNumber(
      value,
      language,
      /^(ratio|spread)$/.test(field) ? 2 : Number(/^(mean|dp|percent)/.test(field)),
    );
    return field === 'percent_at_min_depth' ? (
      <Box sx={{ color: `${colourOf(row as unknown as DepthFigures)}.main` }}>{text}</Box>
    ) : (
      text
    );
  };
  const labelOf = (field: string) =>
    field === 'percent_at_min_depth'
      ? `≥${props.minDepth}×, %`
      : DEPTHS.test(field)
        ? `${t(`core:qc.${field}`)}, %`
        : t(`qc:field.${field}`);
  const columns: Column<Row>[] = Object.keys(COVERAGE_ROWS[table].shape)
    .filter((field) => !PLACE.test(field))
    .map((field) => ({
      field,
      label: labelOf(field),
      sorts: SORTED.test(field),
      show: show(field),
      ...(!TEXT.test(field) && { isNumber: true, width: 36 + 6.5 * labelOf(field).length }),
    }));
  const place: Column<Row> = {
    field: 'place',
    label: t('columns:pos'),
    width: 195,
    show: ({ chrom, start, end }) => `${chrom}:${Number(start) + 1}-${end}`,
  };
  const rows = query.data?.results ?? [];
  return (
    <DataTable
      label={t(`web:coverage.tables.${table}`)}
      columns={[place, ...columns]}
      query={query}
      list={list}
      idOf={(row) => rows.indexOf(row)}
      empty={t(table === 'gaps' && !list.text('search') ? 'web:coverage.noGaps' : 'web:nothingFound')}
    />
  );
}
