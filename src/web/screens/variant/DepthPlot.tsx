import { Box, useTheme } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Sample } from '../../../core/contract/samples.js';
import { genesOfPlot, GUIDE_RATIOS, TOP_RATIO } from '../../../core/format/depth-plot.js';
import { formatNumber } from '../../../core/format/values.js';
import { fetchDepthPlot, type DepthPlot as DepthPlotData } from '../../../core/sdk/depth-plot.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { client } from '../../app/client.js';
import { useLanguage } from '../../app/language.js';
import { Note, Section } from '../../components/Section.js';

const WIDTH = 640;
const HEIGHT = 190;
const LEFT = 30;
const BOTTOM = 20;
const PARENT_SIGNS = { father: '□', mother: '△' };

const yOf = (ratio: number) => 6 + (HEIGHT - BOTTOM - 12) * (1 - Math.min(ratio, TOP_RATIO) / TOP_RATIO);

function Plot({ points, parents }: DepthPlotData): ReactNode {
  const { t, language } = useLanguage();
  const { palette } = useTheme().vars!;
  const step = (WIDTH - LEFT) / points.length;
  const xOf = (at: number) => LEFT + step * (at + 0.5);
  const inside = points
    .filter(({ isInside }) => isInside)
    .map(({ ratio }) => formatNumber(ratio, language, 2));
  return (
    <Box
      component="svg"
      role="img"
      aria-label={t('copy-number:plot.ratios', { ratios: inside.join('; ') })}
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      sx={{ width: '100%', fontSize: 11, fill: palette.text.secondary }}
    >
      {GUIDE_RATIOS.map((ratio) => (
        <g key={ratio}>
          <line
            x1={LEFT}
            x2={WIDTH}
            y1={yOf(ratio)}
            y2={yOf(ratio)}
            stroke={palette.text.disabled}
            strokeDasharray={ratio === 1 ? undefined : '4 4'}
          />
          <text x={LEFT - 5} y={yOf(ratio) + 4} textAnchor="end">
            {formatNumber(ratio, language, 1)}
          </text>
        </g>
      ))}
      {points.map((point, at) => (
        <g key={`${point.start}-${point.end}`} textAnchor="middle">
          <title>
            {[
              point.gene,
              point.exon,
              `${point.reads} / ${point.expected}`,
              t(`copy-number:state.${point.state}`),
            ]
              .filter(Boolean)
              .join(' · ')}
          </title>
          <rect
            x={xOf(at) - 0.42 * step}
            width={0.84 * step}
            y={yOf(point.band[1])}
            height={yOf(point.band[0]) - yOf(point.band[1])}
            opacity={0.18}
          />
          {parents.map(
            ({ role, ratios }) =>
              ratios[at] != null && (
                <text
                  key={role}
                  x={xOf(at) + (role === 'father' ? -0.25 : 0.25) * step}
                  y={yOf(ratios[at]) + 4}
                >
                  {PARENT_SIGNS[role]}
                </text>
              ),
          )}
          <circle
            cx={xOf(at)}
            cy={yOf(point.ratio ?? 0)}
            r={3.5}
            fill={point.isInside ? palette.error.main : palette.primary.main}
          />
          <text x={xOf(at)} y={HEIGHT - 4}>
            {point.label}
          </text>
        </g>
      ))}
    </Box>
  );
}

export function DepthPlot({ sample, row }: { sample: Sample; row: VariantRow }): ReactNode {
  const { t } = useLanguage();
  const { data, error } = useQuery({
    queryKey: ['depth plot', sample.result?.uuid, row.id, sample.father_id, sample.mother_id],
    queryFn: ({ signal }) => fetchDepthPlot(client, sample, row, signal),
  });
  if (error) return <Note>{error.message}</Note>;
  if (!data) return null;
  const parents = data.parents.map(({ role }) => `${PARENT_SIGNS[role]} ${t(`columns:${role}`)}`);
  return (
    <Section title={t('copy-number:plot.title', { genes: genesOfPlot(data.points) })}>
      <Plot {...data} />
      <Note>{[t('copy-number:plot.legend'), ...parents].join(' ')}</Note>
    </Section>
  );
}
