// A series in words, and as a picture that the dashboard and the report both draw.
import type { Series, SeriesPoint } from '../contract/series.js';
import { translator, type Language, type Translate } from '../i18n/translate.js';
import { formatDate, formatFraction, formatNumber, formatDecimal } from './values.js';

export const seriesHeading = ({ name, date }: Series['samples'][number]): string =>
  `${name}, ${formatDate(date)}`;

/** With `isBrief`, for a narrow cell. */
export function describePoint(point: SeriesPoint, language: Language, { isBrief = false } = {}): string {
  const { state, is_called, ab, allele_depth, read_depth, limit } = point;
  const wording = state === 'detected' && !is_called ? 'under_threshold' : state;
  const text = translator(language)(`series:${isBrief ? 'brief' : 'state'}.${wording}`, {
    fraction: ab === null ? '' : formatFraction(ab, language),
    limit: limit === null ? '' : formatFraction(limit, language),
  }).trim();
  if (isBrief || allele_depth === null || read_depth === null) return text;
  return `${text} (${formatNumber(allele_depth, language)}/${formatNumber(read_depth, language)})`;
}

/** Why the table is as short as it is. */
export function seriesNotes({ samples, variants, left_out }: Series, t: Translate): string[] {
  if (samples.length === 0) return [t('series:germline')];
  return [
    ...(samples.length === 1 ? [t('series:alone')] : []),
    ...(variants.length === 0 ? [t('series:empty')] : []),
    ...samples.flatMap(({ name, reads_removed }) =>
      reads_removed ? t('disk:removed.inSeries', { name, date: formatDate(reads_removed) }) : [],
    ),
    ...(left_out > 0 ? [t('series:leftOut', { calls: left_out })] : []),
  ];
}

/** More lines than this cannot be told apart. The colours are Okabe and Ito's, which most colour-blind readers can. */
export const SERIES_COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#7f7f7f'];

/** Places run from 0 to 1, from the left and from the top. */
export interface SeriesPlot {
  dates: { x: number; label: string }[];
  guides: { y: number; label: string }[];
  lines: {
    name: string;
    colour: string;
    /** A mark that is not detected stands on the last guide, below the scale. One that has no value is left out, and breaks the line. */
    marks: { x: number; y: number; isDetected: boolean; isJoined: boolean }[];
  }[];
}

/** Of the width: between two samples however close their dates are, and at each side. */
const LEAST_STEP = 0.6;
const MARGIN = 0.08;

/** In decades, between the scale's end and the row of what is not detected. */
const UNDETECTED_GAP = 0.5;
/** Of the width, between the marks of that row, which would otherwise hide each other. */
const UNDETECTED_STEP = 0.012;

const hasMark = ({ state, ab }: SeriesPoint) =>
  state === 'not_detected' || (state === 'detected' && Boolean(ab));

/** Partly by time and partly by order, so that the labels of close dates do not overlap. */
function placesOf(samples: Series['samples']): number[] {
  const times = samples.map(({ date }) => Date.parse(date));
  const span = times.at(-1)! - times[0]!;
  return times.map((time, at) => {
    const byOrder = samples.length > 1 ? at / (samples.length - 1) : 0.5;
    const byTime = span > 0 ? (time - times[0]!) / span : byOrder;
    return MARGIN + (1 - 2 * MARGIN) * (LEAST_STEP * byOrder + (1 - LEAST_STEP) * byTime);
  });
}

/** The first variants, on a logarithmic scale. */
export function plotSeries({ samples, variants }: Series, language: Language): SeriesPlot {
  const shown = variants.slice(0, SERIES_COLOURS.length);
  const fractions = shown.flatMap(({ points }) =>
    points.flatMap(({ state, ab }) => (state === 'detected' && ab) || []),
  );
  const decades = Math.max(2, Math.ceil(-Math.log10(Math.min(1, ...fractions))));
  const yOf = (fraction: number) => -Math.log10(fraction) / (decades + UNDETECTED_GAP);
  const scale = Array.from({ length: decades + 1 }, (_, decade) => 10 ** -decade);
  const places = placesOf(samples);
  return {
    dates: samples.map(({ date }, at) => ({ x: places[at]!, label: formatDate(date) })),
    guides: [
      ...scale.map((fraction) => ({
        y: yOf(fraction),
        label: `${formatDecimal(100 * fraction, language)}%`,
      })),
      { y: 1, label: translator(language)('series:undetected') },
    ],
    lines: shown.map(({ name, points }, index) => ({
      name,
      colour: SERIES_COLOURS[index]!,
      marks: points.flatMap((point, at) => {
        if (!hasMark(point)) return [];
        const isDetected = point.state === 'detected';
        return {
          x: places[at]! + (isDetected ? 0 : UNDETECTED_STEP * (index - (shown.length - 1) / 2)),
          y: isDetected ? yOf(point.ab!) : 1,
          isDetected,
          isJoined: at > 0 && hasMark(points[at - 1]!),
        };
      }),
    })),
  };
}
