// What the biomarkers share. Amplifications and losses are large events that have these columns filled.
import { POSITIVE_BIOMARKERS, type Biomarker, type Purity } from '../analysis/biomarkers.js';
import { EMPTY_VALUE, formatDecimal } from '../format/values.js';
import { translator, type Language } from '../i18n/translate.js';
import type { Column } from '../variants/columns.js';
import type { VariantRow } from '../variants/variant.js';
import type { FindingKind } from './kind.js';

export interface BiomarkerValues {
  biomarker?: Biomarker;
  biomarker_threshold?: number;
  biomarker_notes?: string;
  purity?: number;
  purity_source?: Purity['source'];
}

export const BIOMARKER_COLUMNS: Record<keyof BiomarkerValues, Column> = {
  biomarker: { type: 'text', origin: 'call', optional: true, words: 'biomarker' },
  /** The panel's, in the unit of the measure. */
  biomarker_threshold: { type: 'decimal', origin: 'call', optional: true },
  /** See `BiomarkerNote`. */
  biomarker_notes: { type: 'terms', origin: 'call', optional: true, words: 'biomarkerNote' },
  /** The percentage of tumour cells by which it was judged. */
  purity: { type: 'decimal', origin: 'call', optional: true },
  purity_source: { type: 'text', origin: 'call', optional: true, words: 'purity' },
};

export const biomarkerOf = (row: object): Biomarker | undefined =>
  (row as BiomarkerValues).biomarker ?? undefined;

export const isPositiveBiomarker = (row: object): boolean =>
  POSITIVE_BIOMARKERS.some((each) => each === biomarkerOf(row));

export const purityValues = (purity: Purity | null): BiomarkerValues =>
  purity ? { purity: purity.percent, purity_source: purity.source } : {};

/** `tumour content 40% (stated)`. */
export function wordPurity({ purity, purity_source }: BiomarkerValues, language: Language): string {
  const t = translator(language);
  return purity == null
    ? ''
    : t('biomarkers:purity', {
        percent: formatDecimal(purity, language),
        source: t(`review:purity.${purity_source}`),
      });
}

/** The key of a measurement that is named as Varya prints it, such as `TMB` or `MSI 35%`. */
export function measureKey(name: string): string | undefined {
  const kind = /^(tmb|msi)( [\d.]+(\/Mb|%))?$/i.exec(name)?.[1];
  return kind && `${kind.toLowerCase()}:sample`;
}

interface Measure<Own> {
  name: 'tmb' | 'msi';
  columns: Record<keyof Own, Column>;
  /** In no language, as `12.5/Mb`. Undefined where nothing could be measured. */
  figure(row: Own): string | undefined;
  /** The figure with its limits, for a narrow cell; and what it was counted from. */
  value(row: Own, language: Language): string;
  basis(row: Own & BiomarkerValues, language: Language): string;
}

/** A kind that has one finding in a tumour, with no place and no class. */
export function measuredKind<Own>(measure: Measure<Own>): FindingKind<Own & BiomarkerValues> {
  const { name } = measure;
  const title = name.toUpperCase();
  type Row = VariantRow & Own & BiomarkerValues;
  const result = (row: Row, language: Language) => translator(language)(`review:biomarker.${row.biomarker}`);
  const value = (row: Row, language: Language) => (measure.figure(row) ? measure.value(row, language) : '');
  return {
    name,
    columns: measure.columns,
    annotator: { by: 'measuring' },
    key: () => `${name}:sample`,
    label: (row) => [title, measure.figure(row)].filter(Boolean).join(' '),
    genes: () => [],
    scheme: () => null,
    cell(row, column, language) {
      if (column === 'gene') return title;
      if (column === 'cdna') return value(row, language) || EMPTY_VALUE;
      if (column === 'func') return result(row, language);
      // No source could know it, so an empty cell is no open question. Only evidence gives it a tier.
      const isBlank = column === 'not_loaded' || (/tier/.test(column) && (row.tier ?? 4) > 2);
      return isBlank || row[column as keyof Row] == null ? EMPTY_VALUE : undefined;
    },
    briefChange: (row, language) =>
      translator(language)(`biomarkers:brief.${row.biomarker}`, { figure: measure.figure(row) ?? '' }),
    wording: (row, { language, cell }) => ({
      gene: title,
      cdna: [result(row, language), value(row, language)].filter(Boolean).join(': '),
      effect: [measure.basis(row, language), wordPurity(row, language), cell('biomarker_notes')]
        .filter(Boolean)
        .join('; '),
    }),
    assessed: ({ isTumour, found }) =>
      isTumour ? [{ key: `biomarkers:limits.${name}.${found.has(name) ? 'method' : 'none'}` }] : [],
  };
}
