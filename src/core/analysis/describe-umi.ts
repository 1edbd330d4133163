import { formatNumber } from '../format/values.js';
import type { Language } from '../i18n/languages.js';
import { translator } from '../i18n/translate.js';
import type { Qc } from './qc.js';

/** The sizes from which each group of families starts, where a histogram is given in words. */
const SIZE_GROUPS = [1, 2, 3, 5, 10];

export interface UmiFigure {
  /** Never translated. */
  key: string;
  label: string;
  value: number;
  text: string;
}

/** What every client and the report show of a result's UMI families. None for a result without a consensus. */
export function umiFigures({ umi }: Pick<Qc, 'umi'>, language: Language): UmiFigure[] {
  if (!umi) return [];
  const t = translator(language);
  const { family_size_histogram: histogram, percent_singletons: singletons, ...figures } = umi;
  const figure = (key: string, label: string, value: number | null): UmiFigure[] =>
    value === null
      ? []
      : [{ key, label, value, text: formatNumber(value, language, key === 'molecules' ? 0 : 1) }];
  const groups = SIZE_GROUPS.slice(1).flatMap((from, at) => {
    const next = SIZE_GROUPS[at + 2];
    const sizes = next === undefined ? `${from}+` : next === from + 1 ? `${from}` : `${from}-${next - 1}`;
    const molecules = histogram.slice(from, next).reduce((sum, count) => sum + count, 0);
    const share = umi.molecules > 0 ? Math.round((10_000 * molecules) / umi.molecules) / 100 : null;
    return figure(`percent_families_${sizes}`, t('umi:qc.familiesOf', { sizes }), share);
  });
  return [
    ...Object.entries(figures).flatMap(([key, value]) => figure(key, t(`umi:qc.${key}`), value)),
    ...figure('percent_singletons', t('umi:qc.percent_singletons'), singletons),
    ...groups,
  ];
}
