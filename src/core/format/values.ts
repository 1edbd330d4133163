import { translate, type Language } from '../i18n/translate.js';

export const EMPTY_VALUE = '—';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** DD.MM.YYYY. A moment is shown in the reader's time zone; a plain date is left on its day. */
export function formatDate(value: string | null | undefined): string {
  if (!value) return EMPTY_VALUE;
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return value.split('-').reverse().join('.');
  const date = new Date(value);
  return `${twoDigits(date.getDate())}.${twoDigits(date.getMonth() + 1)}.${date.getFullYear()}`;
}

export function formatDateTime(value: string | null | undefined): string {
  if (!value) return EMPTY_VALUE;
  const date = new Date(value);
  return `${formatDate(value)} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

const numberFormats = new Map<string, Intl.NumberFormat>();

export function formatNumber(value: number | null | undefined, language: Language, decimals = 0): string {
  if (value == null) return EMPTY_VALUE;
  const key = `${language}${decimals}`;
  const format =
    numberFormats.get(key) ??
    new Intl.NumberFormat(language, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  numberFormats.set(key, format);
  return format.format(value);
}

/**
 * A number as a person types it: with a decimal point or comma, and thousands set off by spaces. In English, commas
 * that stand where `formatNumber` puts them are thousands too. Undefined if it is no number.
 */
export function parseNumber(text: string, language: Language): number | undefined {
  const hasThousandsCommas = language === 'en' && /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text);
  if (hasThousandsCommas) return Number(text.replaceAll(',', ''));
  const isNumber = /^-?(\d{1,3}(\s\d{3})+|\d*)([.,]\d+)?(e-?\d{1,2})?$/i.test(text);
  const value = Number(text.replace(/\s/g, '').replace(',', '.'));
  return isNumber && text !== '' && !Number.isNaN(value) ? value : undefined;
}

export function formatPercent(value: number | null | undefined, language: Language): string {
  return value == null ? EMPTY_VALUE : `${formatNumber(value, language, 1)}%`;
}

/** An allele fraction or a limit of one, as a percentage. Under 1% it has two significant digits. */
export function formatFraction(fraction: number | null, language: Language): string {
  if (fraction === null || fraction >= 0.01) return formatPercent(fraction && 100 * fraction, language);
  return `${formatDecimal(Number((100 * fraction).toPrecision(2)), language)}%`;
}

/** Three significant digits, so that a rare allele's frequency never shows as zero. */
export function formatDecimal(value: number | null | undefined, language: Language): string {
  if (value == null) return EMPTY_VALUE;
  const size = Math.abs(value);
  const text =
    size > 0 && size < 1e-4
      ? value.toExponential(1)
      : String(size >= 100 ? Math.round(value) : +value.toPrecision(3));
  return language === 'ru' ? text.replace('.', ',') : text;
}

const BYTE_UNITS = ['core:units.bytes', 'core:units.kb', 'core:units.mb', 'core:units.gb'] as const;

export function formatBytes(bytes: number | null | undefined, language: Language): string {
  if (bytes == null) return EMPTY_VALUE;
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  const value = formatNumber(bytes / 1024 ** power, language, power === 0 ? 0 : 2);
  return translate(language, { key: BYTE_UNITS[power] ?? 'core:units.gb', params: { value } });
}

export function formatRoubles(roubles: number | null | undefined, language: Language): string {
  return roubles == null ? EMPTY_VALUE : `${formatNumber(roubles, language, 2)}\u00A0₽`;
}

/** M:SS, or H:MM:SS. */
export function formatDuration(seconds: number | null | undefined): string {
  if (seconds == null || !Number.isFinite(seconds)) return EMPTY_VALUE;
  const whole = Math.round(seconds);
  const hours = Math.floor(whole / 3600);
  const minutes = Math.floor(whole / 60) % 60;
  return `${hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

/** Takes DD.MM.YYYY, as dates are shown, besides YYYY-MM-DD. Anything else is left for the schema to refuse. */
export function isoDate(typed: string): string {
  const [, day, month = '', year] = /^(\d\d?)\.(\d\d?)\.(\d{4})$/.exec(typed.trim()) ?? [];
  return day ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : typed.trim();
}
