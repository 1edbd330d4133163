import type { CanvasElement, Content } from 'pdfmake/interfaces.js';
import type { Series } from '../../../core/contract/series.js';
import { plotSeries } from '../../../core/format/series.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import type { RowOf } from './fields.js';
import { COLOURS, heading, note, table } from './pdf-parts.js';

const LEFT = 48;
const WIDTH = 448;
const HEIGHT = 120;
const EDGE = 5;
const DATE_WIDTH = 60;

const yOf = (y: number) => EDGE + (HEIGHT - 2 * EDGE) * y;
const line = (
  x1: number,
  y1: number,
  x2: number,
  y2: number,
  lineColor: string,
  lineWidth: number,
): CanvasElement => ({
  type: 'line',
  x1,
  y1,
  x2,
  y2,
  lineColor,
  lineWidth,
});

function picture(series: Series, language: Language): Content[] {
  const { dates, guides, lines } = plotSeries(series, language);
  const strokes = lines.flatMap(({ colour, marks }) =>
    marks.flatMap(({ x, y, isJoined }, at) =>
      isJoined ? line(WIDTH * marks[at - 1]!.x, yOf(marks[at - 1]!.y), WIDTH * x, yOf(y), colour, 1) : [],
    ),
  );
  const dots = lines.flatMap(({ colour, marks }) =>
    marks.map(({ x, y, isDetected }): CanvasElement => ({
      type: 'ellipse',
      x: WIDTH * x,
      y: yOf(y),
      r1: 2.8,
      r2: 2.8,
      lineColor: colour,
      color: isDetected ? colour : '#ffffff',
    })),
  );
  const frame = [
    line(0, 0, 0, HEIGHT, COLOURS.muted, 0.5),
    ...guides.map(({ y }) => line(0, yOf(y), WIDTH, yOf(y), COLOURS.rule, 0.5)),
  ];
  const small = { fontSize: 7, color: COLOURS.muted };
  return [
    ...guides.map(({ y, label }) => ({ ...small, text: label, relativePosition: { x: 0, y: yOf(y) - 5 } })),
    { canvas: [...frame, ...strokes, ...dots], margin: [LEFT, 0, 0, 0] },
    ...dates.map(({ x, label }): Content => ({
      ...small,
      columns: [{ text: label, width: DATE_WIDTH, alignment: 'center' }],
      relativePosition: { x: LEFT + WIDTH * x - DATE_WIDTH / 2, y: 1 },
    })),
    {
      text: lines.map(({ name, colour }) => ({ text: `— ${name}    `, color: colour })),
      bold: true,
      fontSize: 8,
      margin: [LEFT, 14, 0, 0],
    },
    note(translator(language)('series:legend')),
  ];
}

export function seriesSection(series: Series | null, rows: RowOf<'series'>[], language: Language): Content[] {
  if (!series || rows.length === 0) return [];
  const label = (field: string) => translator(language)(`report:field.${field}`);
  const cells = rows.map(({ followed, sample, date, measured }, at) => [
    { text: at % series.samples.length === 0 ? followed : '', bold: true },
    sample,
    date,
    measured,
  ]);
  return [
    { unbreakable: true, stack: [heading(label('series')), ...picture(series, language)] },
    table(['followed', 'sample', 'date', 'measured'].map(label), [125, 150, 46, '*'], cells),
  ];
}
