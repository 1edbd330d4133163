import { depthBar, genesOfPlot } from '../../core/format/depth-plot.js';
import { formatNumber } from '../../core/format/values.js';
import type { DepthPlot } from '../../core/sdk/depth-plot.js';
import type { Environment } from '../environment.js';
import { fit, heading, wrap, type Line } from '../text.js';

const LABEL_WIDTH = 18;
const MOST_BAR_WIDTH = 45;
const PARENT_SIGNS = { father: 'F', mother: 'M' };

/** A line for each target: its exon, its ratio, and where that lies against the references' spread. */
export function depthLines({ t, language }: Environment, plot: DepthPlot | null, width: number): Line[] {
  if (!plot) return [];
  const barWidth = Math.min(MOST_BAR_WIDTH, width - LABEL_WIDTH - 8);
  const parents = plot.parents.map(({ role }) => `${PARENT_SIGNS[role]}: ${t(`columns:${role}`)}.`);
  return [
    [],
    heading(t('copy-number:plot.title', { genes: genesOfPlot(plot.points) })),
    ...plot.points.map((point, at): Line => {
      const marks = plot.parents.map(({ role, ratios }): [string, number | null | undefined] => [
        PARENT_SIGNS[role],
        ratios[at],
      ]);
      const name = fit(` ${point.gene ?? point.start + 1} ${point.exon ?? ''}`, LABEL_WIDTH);
      const bar = depthBar(point, [...marks, ['*', point.ratio]], barWidth);
      return [
        {
          text: `${name}${formatNumber(point.ratio, language, 2).padEnd(6)}${bar}`,
          color: point.isInside ? 'red' : undefined,
        },
      ];
    }),
    ...wrap([t('copy-number:plot.textLegend'), ...parents].join(' '), width).map((text): Line => [text]),
  ];
}
