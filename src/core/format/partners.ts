// How every client words a variant's partners.
import type { Partners } from '../contract/families.js';
import { translator, type Language } from '../i18n/translate.js';
import type { VariantRow } from '../variants/variant.js';
import { formatCell, formatVariant } from './variant-cell.js';

export function partnersTitle({ results }: Partners, language: Language): string {
  const isCertain = results.some(({ compound_het }) => compound_het === 'in_trans');
  return translator(language)(isCertain ? 'variants:partners.title' : 'variants:partners.possible');
}

/** What tells whether a partner matters. */
export function describePartner(row: VariantRow, language: Language): string {
  const cell = (key: string) => formatCell(row, key, language);
  const t = translator(language);
  const labelled = (['clinvar_CLNSIG', 'gnomad_g_max', 'father', 'mother'] as const)
    .filter((key) => row[key] !== null)
    .map((key) => `${t(`columns:${key}`)}: ${cell(key)}`);
  const plain = (['compound_het', 'func', 'xMD'] as const).filter((key) => row[key] !== null);
  const doubt =
    row.filter && row.filter !== 'PASS' ? [t('variants:doubtful', { filter: cell('filter') })] : [];
  return [...plain.map(cell), ...doubt, ...labelled].join(' · ');
}

/** Empty if all are listed. */
export function furtherPartners({ count, results }: Partners, language: Language): string {
  const more = count - results.length;
  return more > 0 ? translator(language)('variants:partners.more', { more }) : '';
}

export const partnerLine = (row: VariantRow, language: Language): string =>
  `${formatVariant(row)} (${describePartner(row, language)})`;
