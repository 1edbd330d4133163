import Box from '@mui/material/Box';
import { useTheme } from '@mui/material/styles';
import type { ReactNode } from 'react';
import type { Series } from '../../../core/contract/series.js';
import { plotSeries } from '../../../core/format/series.js';
import { useLanguage } from '../../app/language.js';
import { Note } from '../../components/Section.js';

const WIDTH = 900;
const HEIGHT = 280;
const LEFT = 92;
const TOP = 10;
const BOTTOM = 30;

const xOf = (x: number) => LEFT + (WIDTH - LEFT) * x;
const yOf = (y: number) => TOP + (HEIGHT - TOP - BOTTOM) * y;

export function SeriesPlot({ series }: { series: Series }): ReactNode {
  const { t, language } = useLanguage();
  const { palette } = useTheme().vars!;
  const { dates, guides, lines } = plotSeries(series, language);
  return (
    <>
      <Box
        component="svg"
        role="img"
        aria-label={t('series:plot')}
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        sx={{ width: '100%', maxWidth: WIDTH, fontSize: 12, fill: palette.text.secondary }}
      >
        {guides.map(({ y, label }) => (
          <g key={label}>
            <line x1={LEFT} x2={WIDTH} y1={yOf(y)} y2={yOf(y)} stroke={palette.divider} />
            <text x={LEFT - 6} y={yOf(y) + 4} textAnchor="end">
              {label}
            </text>
          </g>
        ))}
        {dates.map(({ x, label }) => (
          <text key={x} x={xOf(x)} y={HEIGHT - 6} textAnchor="middle">
            {label}
          </text>
        ))}
        {lines.map(({ name, colour, marks }) => (
          <g key={colour} stroke={colour} strokeWidth={1.8}>
            <title>{name}</title>
            <path
              fill="none"
              d={marks.map(({ x, y, isJoined }) => `${isJoined ? 'L' : 'M'}${xOf(x)} ${yOf(y)}`).join('')}
            />
            {marks.map(({ x, y, isDetected }) => (
              <circle
                key={x}
                cx={xOf(x)}
                cy={yOf(y)}
                r={4.5}
                fill={isDetected ? colour : palette.background.paper}
              />
            ))}
          </g>
        ))}
      </Box>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', columnGap: 3, typography: 'body2' }}>
        {lines.map(({ name, colour }) => (
          <Box key={colour} sx={{ borderLeft: `12px solid ${colour}`, pl: 1, my: 0.25 }}>
            {name}
          </Box>
        ))}
      </Box>
      <Note>{t('series:legend')}</Note>
    </>
  );
}
