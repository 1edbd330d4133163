import { EVENT_SOURCES } from '../analysis/reference.js';
import { kindOfRow } from '../findings/registry.js';
import { translator, type Language } from '../i18n/translate.js';
import { RELEVANCE_NUMERALS } from '../variants/classes.js';
import { COLUMNS, ZYGOSITIES, type Column } from '../variants/columns.js';
import type { TranscriptEffect, VariantRow } from '../variants/variant.js';
import { termWords } from './term-words.js';
import { EMPTY_VALUE, formatDecimal, formatNumber } from './values.js';

/** Stands where a source was not loaded, so that unknown never looks like absent. */
export const UNKNOWN_VALUE = '?';

export const columnOf = (key: string): Column | undefined =>
  (COLUMNS as Record<string, Column | undefined>)[key];

export function isNotLoaded(row: Pick<VariantRow, 'not_loaded'>, key: string): boolean {
  const column = columnOf(key);
  const source = column ? column.source : 'custom';
  const lacking = row.not_loaded?.split('&') ?? [];
  return source !== undefined && lacking.some((kind) => kind === source || kind === EVENT_SOURCES[source]);
}

/** A column's heading. A site's own column goes by its name. */
export function columnLabel(key: string, language: Language): string {
  return columnOf(key) ? translator(language)(`columns:${key}`) : key;
}

export { clinvarWords } from './term-words.js';

/** What people have classed a variant as. A tier alone is a class, so "not classified" never stands beside it. */
export function formatClasses(
  classes: { pathogen_class?: string | null; clinical_relevance?: number | null },
  language: Language,
): string {
  const t = translator(language);
  const named = classes.pathogen_class ?? 'NOCLASS';
  if (!classes.clinical_relevance) return t(`mutations:class.${named}`);
  const tier = t('mutations:tier', { tier: t(`mutations:relevance.${classes.clinical_relevance}`) });
  return named === 'NOCLASS' ? tier : `${tier}, ${t(`mutations:class.${named}`)}`;
}

/** A pair is a model too, though it is a column of its own, since it depends on the other rows. */
export const showsPair = ({ compound_het }: VariantRow, key: string): boolean =>
  (key === 'models' && compound_het === 'in_trans') ||
  (key === 'possible_models' && compound_het === 'phase_unknown');

/** One cell of a variant table, as a person reads it in any client or in a report. */
export function formatCell(row: VariantRow, key: string, language: Language): string {
  const t = translator(language);
  const value = (row as unknown as Record<string, unknown>)[key] as
    string | number | boolean | null | undefined;
  const own = kindOfRow(row).cell?.(row, key, language);
  if (own !== undefined) return own;
  if (key === 'hz') {
    const zygosity = ZYGOSITIES.find((known) => known === value);
    const name = zygosity ? t(`core:zygosity.${zygosity}`) : EMPTY_VALUE;
    return isDoubtful(row) ? `${name} (${formatCell(row, 'filter', language)})` : name;
  }
  if (key === 'in_report' && row.withheld) return t('variants:withheld.short');
  if (showsPair(row, key)) {
    const others = value ? `, ${formatCell({ ...row, compound_het: null }, key, language)}` : '';
    return t('review:model.compound_het') + others;
  }
  if (value == null) return isNotLoaded(row, key) ? UNKNOWN_VALUE : EMPTY_VALUE;
  const words = columnOf(key)?.words;
  if (words)
    return String(value)
      .split('&')
      .map((code) => t(`review:${words}.${code}`))
      .join(', ');
  if (key === 'children' || key === 'relatives')
    return String(value)
      .split('&')
      .map((each) => each.replace(/\w+$/, (code) => t(`review:genotype.${code}`)))
      .join(', ');
  // The sign leads, since a narrow column cuts the words off.
  const marked = (text: string) => (row.xMD_conflict ? `≠ ${text} (${t('mutations:disputed')})` : text);
  if (key === 'xMD_relevance' || key === 'tier' || key === 'best_tier') {
    const numeral = RELEVANCE_NUMERALS[Number(value) - 1] ?? EMPTY_VALUE;
    return key === 'xMD_relevance' ? marked(numeral) : numeral;
  }
  if (key === 'xMD' && value === 'NOCLASS')
    return marked(formatClasses({ clinical_relevance: row.xMD_relevance }, language));
  if (key === 'xMD' || key === 'xMD_conflict') {
    const names = String(value)
      .split('&')
      .map((name) => (name.includes('CLASS') ? t(`mutations:class.${name}`) : name));
    return key === 'xMD' ? marked(names.join(', ')) : names.join(', ');
  }
  if (typeof value === 'boolean') return t(value ? 'core:yes' : 'core:no');
  if (typeof value === 'number') {
    if (['pos', 'end', 'outer_start', 'outer_end'].includes(key)) return String(value);
    return columnOf(key)?.type === 'integer' ? formatNumber(value, language) : formatDecimal(value, language);
  }
  const inWords = termWords(key, value, language);
  if (inWords !== undefined) return inWords;
  const text = columnOf(key)?.type === 'terms' ? value.replaceAll('&', ', ') : value;
  return key.startsWith('clinvar_') ? text.replaceAll('_', ' ') : text;
}

/** As `formatCell`, for a table of many findings, whose columns are narrow. */
export function formatBriefCell(row: VariantRow, key: string, language: Language): string {
  const brief = key === 'cdna' ? kindOfRow(row).briefChange?.(row, language) : undefined;
  return brief ?? formatCell(row, key, language);
}

/** One of a finding's `transcripts` as a row, for `formatCell`. */
export const rowOnTranscript = (row: VariantRow, effect: TranscriptEffect): VariantRow => ({
  ...row,
  ...effect,
  genes: effect.gene,
  gene_parts: null,
});

/** Where a finding lies, as `chr17:43124027 ACT>A`; or the name of one that has no place. */
export const formatAllele = (row: VariantRow): string => kindOfRow(row).place?.(row) ?? formatVariant(row);

/** The columns that have a value in this row. `not_loaded` among them tells what is unknown. */
export function informativeColumns(row: VariantRow): string[] {
  return Object.entries(row).flatMap(([key, value]) =>
    value === null || typeof value === 'object' || key === 'id' ? [] : key,
  );
}

/** The call failed a quality filter. */
export const isDoubtful = ({ filter }: Pick<VariantRow, 'filter'>): boolean =>
  // A pair's inherited call is sound, and has this filter only because it is not somatic.
  Boolean(filter) && filter !== 'PASS' && filter !== 'germline';

/** A finding's short name, as `BRCA1 c.68_69del`. */
export const formatVariant = (row: VariantRow): string => kindOfRow(row).label(row);

/** What a table that is sorted by rank shows of why. */
export const RANK_COLUMNS = [
  'rank_score',
  'rank_disease',
  'phenotype_matches',
  'rank_reasons',
  'phenotype_conflicts',
];

export const isRanked = (ordering: string[] = []): boolean => ordering.includes('-rank_score');

/** Those of them that the row has, as labels and texts. */
export function rankReasons(row: VariantRow, language: Language): [label: string, text: string][] {
  return RANK_COLUMNS.slice(1)
    .filter((key) => informativeColumns(row).includes(key))
    .map((key) => [columnLabel(key, language), formatCell(row, key, language)]);
}
