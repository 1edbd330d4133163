import { Box, Pagination, Paper, Typography, useTheme } from '@mui/material';
import { BarChart } from '@mui/x-charts/BarChart';
import { ChartsReferenceLine } from '@mui/x-charts/ChartsReferenceLine';
import type { ReactNode } from 'react';
import type { CoverageRow } from '../../../core/analysis/coverage.js';
import { LIMITS } from '../../../core/contract/limits.js';
import { formatNumber, formatPercent } from '../../../core/format/values.js';
import { useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import type { ListState } from '../../components/list-state.js';
import { Loaded, Note } from '../../components/Section.js';
import { colourOf, coverageInput, regionOf, type CoverageProps } from './coverage-query.js';

const GENES_DRAWN = 15;
const BARS = 50;

function Pages({ list, count, size }: { list: ListState; count: number; size: number }): ReactNode {
  const { t } = useLanguage();
  if (count === 0) return <Note>{t('web:coverage.noGenes')}</Note>;
  if (count <= size) return null;
  return (
    <Pagination
      count={Math.ceil(count / size)}
      page={list.page}
      onChange={(_, page) => list.set({ page })}
      getItemAriaLabel={(_, page) => t('web:coverage.page', { page: page ?? '' })}
    />
  );
}

function GeneSchema({ id, gene }: { id: number; gene: CoverageRow<'genes'> }): ReactNode {
  const { t, language } = useLanguage();
  const region = gene.region === 'CDS' ? 'CDS' : 'mRNA';
  const exons =
    useCall(api.coverage.exons, { id, gene: gene.gene, region, page_size: LIMITS.pageSize }).data?.results ??
    [];
  const figures = (row: CoverageRow<'genes' | 'exons'>) =>
    t('web:coverage.figures', {
      mean: formatNumber(row.mean_dp, language),
      least: row.min_dp,
      percent: formatPercent(row.percent_at_min_depth, language),
    });
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: '290px minmax(0, 1fr)',
        gap: 2,
        alignItems: 'center',
        py: 1,
      }}
    >
      <div>
        <Typography>
          <b>{gene.gene}</b> {gene.transcript} ({gene.strand})
        </Typography>
        <Note>{figures(gene)}</Note>
      </div>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: '3px' }}>
        {exons
          .filter(({ transcript }) => transcript === gene.transcript)
          .toSorted((a, b) => a.exon - b.exon)
          .map((exon) => (
            <Box
              key={`${exon.chrom} ${exon.start}`}
              title={`${t('qc:field.exon')} ${exon.exon}, ${exon.chrom}:${exon.start + 1}-${exon.end}. ${figures(exon)}`}
              sx={{
                flex: `0 1 ${24 + 4 * Math.sqrt(exon.bases)}px`,
                textAlign: 'center',
                typography: 'body2',
                py: 0.5,
                borderRadius: 0.5,
                bgcolor: `${colourOf(exon)}.main`,
                color: `${colourOf(exon)}.contrastText`,
              }}
            >
              {exon.exon}
              {colourOf(exon) !== 'success' && ' !'}
            </Box>
          ))}
      </Box>
    </Box>
  );
}

/** Each gene's exons from 5′ to 3′, coloured by their worst base. */
export function Schema(props: CoverageProps): ReactNode {
  const { t } = useLanguage();
  const { sample, list, minDepth } = props;
  const query = useCall(
    api.coverage.genes,
    { ...coverageInput(props), region: regionOf(list), page: list.page, page_size: GENES_DRAWN },
    { isShownInPlace: true },
  );
  return (
    <Loaded query={query}>
      {({ results, count }) => (
        <Paper variant="outlined" sx={{ p: 1.5 }}>
          <Note>{t('web:coverage.legend', { depth: minDepth })}</Note>
          {results.map((gene) => (
            <GeneSchema key={`${gene.chrom} ${gene.transcript}`} id={sample.id} gene={gene} />
          ))}
          <Pages list={list} count={count} size={GENES_DRAWN} />
        </Paper>
      )}
    </Loaded>
  );
}

/** The worst covered genes first. Without a gene model, the panel's targets. */
export function Bars(props: CoverageProps): ReactNode {
  const { t } = useLanguage();
  const { palette } = useTheme().vars!;
  const { sample, list, minDepth } = props;
  const hasGenes = 'genes' in (sample.result?.sources ?? {});
  const input = { ...coverageInput(props), ordering: 'mean_dp', page: list.page, page_size: BARS } as const;
  const genes = useCall(
    api.coverage.genes,
    { ...input, region: regionOf(list) },
    { enabled: hasGenes, isShownInPlace: true },
  );
  const targets = useCall(api.coverage.targets, input, { enabled: !hasGenes, isShownInPlace: true });
  const chart = ({ results, count }: { results: CoverageRow<'genes' | 'targets'>[]; count: number }) => (
    <Paper variant="outlined" sx={{ p: 1.5 }}>
      {count > 0 && (
        <BarChart
          height={440}
          skipAnimation={true}
          xAxis={[
            {
              data: results.map((_, at) => at),
              valueFormatter: (at: number) =>
                results[at]?.gene ?? `${results[at]?.chrom}:${results[at]?.start}`,
              height: 80,
              tickLabelStyle: { angle: results.length > 12 ? -60 : 0 },
            },
          ]}
          // The threshold matters most when every bar is under it.
          yAxis={[{ min: 0, max: Math.ceil(1.1 * Math.max(minDepth, ...results.map((row) => row.mean_dp))) }]}
          series={(['mean_dp', 'min_dp'] as const).map((name) => ({
            label: t(`qc:field.${name}`),
            data: results.map((row) => row[name]),
          }))}
          colors={[palette.primary.main, palette.warning.main]}
        >
          <ChartsReferenceLine
            y={minDepth}
            label={`${minDepth}×`}
            labelAlign="end"
            lineStyle={{ stroke: palette.error.main, strokeDasharray: '5 4' }}
          />
        </BarChart>
      )}
      <Pages list={list} count={count} size={BARS} />
    </Paper>
  );
  return hasGenes ? <Loaded query={genes}>{chart}</Loaded> : <Loaded query={targets}>{chart}</Loaded>;
}
