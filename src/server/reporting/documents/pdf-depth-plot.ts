import type { CanvasElement, Content } from 'pdfmake/interfaces.js';
import { genesOfPlot, GUIDE_RATIOS, TOP_RATIO, type DepthPoint } from '../../../core/format/depth-plot.js';
import { formatNumber } from '../../../core/format/values.js';
import type { Language } from '../../../core/i18n/languages.js';
import { translator } from '../../../core/i18n/translate.js';
import { COLOURS, note } from './pdf-parts.js';

const WIDTH = 470;
const HEIGHT = 100;
const LEFT = 22;
const BAND_COLOUR = '#dde3e8';

const yOf = (ratio: number) => 4 + (HEIGHT - 8) * (1 - Math.min(ratio, TOP_RATIO) / TOP_RATIO);

/** The patient's own depth only: a relative's is that person's result. */
export function depthPicture(name: string, points: DepthPoint[], language: Language): Content {
  const t = translator(language);
  const step = WIDTH / points.length;
  const bands = points.map(({ band: [low, high] }, at): CanvasElement => ({
    type: 'rect',
    x: step * (at + 0.08),
    y: yOf(high),
    w: 0.84 * step,
    h: yOf(low) - yOf(high),
    color: BAND_COLOUR,
  }));
  const guides = GUIDE_RATIOS.map((ratio): CanvasElement => ({
    type: 'line',
    x1: 0,
    x2: WIDTH,
    y1: yOf(ratio),
    y2: yOf(ratio),
    lineWidth: 0.5,
    lineColor: COLOURS.muted,
    ...(ratio !== 1 && { dash: { length: 3 } }),
  }));
  const dots = points.map(({ ratio, isInside }, at): CanvasElement => ({
    type: 'ellipse',
    x: step * (at + 0.5),
    y: yOf(ratio ?? 0),
    r1: 2.5,
    r2: 2.5,
    color: isInside ? COLOURS.alert : COLOURS.accent,
  }));
  // It gives the picture its full height, wherever the points lie.
  const axis: CanvasElement = {
    type: 'line',
    x1: 0,
    x2: 0,
    y1: 0,
    y2: HEIGHT,
    lineWidth: 0.5,
    lineColor: COLOURS.muted,
  };
  const small = { fontSize: 7, color: COLOURS.muted };
  return {
    unbreakable: true,
    margin: [0, 8, 0, 4],
    stack: [
      {
        text: `${name}. ${t('copy-number:plot.title', { genes: genesOfPlot(points) })}`,
        bold: true,
        margin: [0, 0, 0, 2],
      },
      ...GUIDE_RATIOS.map((ratio) => ({
        ...small,
        text: formatNumber(ratio, language, 1),
        relativePosition: { x: 4, y: yOf(ratio) - 5 },
      })),
      { canvas: [axis, ...bands, ...guides, ...dots], margin: [LEFT, 0, 0, 0] },
      {
        ...small,
        margin: [LEFT, 0, 0, 0],
        columnGap: 0,
        columns: points.map(({ label }) => ({ text: label, width: step, alignment: 'center', noWrap: true })),
      },
      note(t('copy-number:plot.legend')),
    ],
  };
}
