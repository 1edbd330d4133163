import { i18n, translate, translator, type Language } from '../i18n/translate.js';
import { RELEVANCE_NUMERALS } from '../variants/classes.js';
import { COLUMNS, ZYGOSITIES, type Column } from '../variants/columns.js';
import type { VariantRow } from '../variants/variant.js';
import { EMPTY_VALUE, formatDecimal, formatNumber } from './values.js';

/** Stands where a source was not loaded, so that unknown never looks like absent. */
export const UNKNOWN_VALUE = '?';

export const columnOf = (key: string): Column | undefined =>
  (COLUMNS as Record<string, Column | undefined>)[key];

export function isNotLoaded(row: Pick<VariantRow, 'not_loaded'>, key: string): boolean {
  const column = columnOf(key);
  const source = column ? column.source : 'custom';
  return source !== undefined && (row.not_loaded?.split('&').includes(source) ?? false);
}

/** A column's heading. A site's own column goes by its name. */
export function columnLabel(key: string, language: Language): string {
  return columnOf(key) ? translator(language)(`columns:${key}`) : key;
}

/** A term that has no text of ours, such as a newer one, stays as its source writes it. */
function termWords(group: 'clinvar' | 'consequence', term: string, language: Language): string {
  const key = `terms:${group}.${term.toLowerCase().replace(/\W+/g, '_')}` as const;
  const text = translate(language, { key });
  return i18n.exists(key, { lng: language }) ? text : term.replaceAll('_variant', '').replaceAll('_', ' ');
}

export function clinvarWords(terms: string, language: Language): string {
  const inWords = (each: string) =>
    each.replace(/[^/(]+(?=\/|\(|$)/g, (term) => termWords('clinvar', term, language));
  return terms.split(/[&|]/).map(inWords).join(', ');
}

/** One cell of a variant table, as a person reads it in any client or in a report. */
export function formatCell(row: VariantRow, key: string, language: Language): string {
  const t = translator(language);
  const value = (row as unknown as Record<string, unknown>)[key] as
    string | number | boolean | null | undefined;
  if (key === 'hz') {
    const zygosity = ZYGOSITIES.find((known) => known === value);
    const name = zygosity ? t(`core:zygosity.${zygosity}`) : EMPTY_VALUE;
    return row.filter && row.filter !== 'PASS' ? `${name} (${row.filter.replaceAll('&', ', ')})` : name;
  }
  if (value == null) return isNotLoaded(row, key) ? UNKNOWN_VALUE : EMPTY_VALUE;
  if (key === 'ai_review')
    return String(value)
      .split('&')
      .map((name) => t(`mutations:review.${name}`))
      .join(', ');
  const words = columnOf(key)?.words;
  if (words)
    return String(value)
      .split('&')
      .map((code) => t(`review:${words}.${code}`))
      .join(', ');
  if (key === 'children')
    return String(value)
      .split('&')
      .map((each) => each.replace(/\w+$/, (code) => t(`review:genotype.${code}`)))
      .join(', ');
  // The sign leads, since a narrow column cuts the words off.
  const marked = (text: string) => (row.xMD_conflict ? `≠ ${text} (${t('mutations:disputed')})` : text);
  if (key === 'xMD_relevance' || key === 'tier') {
    const numeral = RELEVANCE_NUMERALS[Number(value) - 1] ?? EMPTY_VALUE;
    return key === 'tier' ? numeral : marked(numeral);
  }
  if (key === 'xMD' || key === 'xMD_conflict') {
    const names = String(value)
      .split('&')
      .map((name) => (name.includes('CLASS') ? t(`mutations:class.${name}`) : name));
    return key === 'xMD' ? marked(names.join(', ')) : names.join(', ');
  }
  if (typeof value === 'boolean') return t(value ? 'core:yes' : 'core:no');
  if (typeof value === 'number') {
    if (key === 'pos' || key === 'end') return String(value);
    return columnOf(key)?.type === 'integer' ? formatNumber(value, language) : formatDecimal(value, language);
  }
  if (key.startsWith('clinvar_CLNSIG')) return clinvarWords(value, language);
  if (key.endsWith('func') && columnOf(key))
    return value
      .split('&')
      .map((term) => termWords('consequence', term, language))
      .join(', ');
  const text = columnOf(key)?.type === 'terms' ? value.replaceAll('&', ', ') : value;
  return key.startsWith('clinvar_') ? text.replaceAll('_', ' ') : text;
}

/** `chr17:43124027 ACT>A`, with long alleles cut short. */
export function formatAllele({
  chrom,
  pos,
  ref,
  alt,
}: Pick<VariantRow, 'chrom' | 'pos' | 'ref' | 'alt'>): string {
  const short = (bases: string) =>
    bases.length > 12 && !bases.startsWith('<') ? `${bases.slice(0, 6)}…(${bases.length})` : bases;
  return `${chrom}:${pos} ${short(ref)}>${short(alt)}`;
}

/** The columns that have a value in this row. `not_loaded` among them tells what is unknown. */
export function informativeColumns(row: VariantRow): string[] {
  return Object.entries(row).flatMap(([key, value]) =>
    value === null || typeof value === 'object' || key === 'id' ? [] : key,
  );
}

/** The call failed a quality filter. */
export const isDoubtful = ({ filter }: Pick<VariantRow, 'filter'>): boolean =>
  Boolean(filter) && filter !== 'PASS';
