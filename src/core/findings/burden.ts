import { formatDecimal } from '../format/values.js';
import { translator } from '../i18n/translate.js';
import { measuredKind, type BiomarkerValues } from './biomarker.js';

export interface BurdenValues {
  /** Mutations a megabase, and the ends of its 95% interval. */
  tmb?: number;
  tmb_lower?: number;
  tmb_upper?: number;
  tmb_mutations?: number;
  /** The coding sequence that was read deeply enough. */
  tmb_megabases?: number;
}
export type Burden = BurdenValues & BiomarkerValues;

const DECIMAL = { type: 'decimal', origin: 'annotation', optional: true } as const;

/** Tumour mutational burden. */
export const BURDEN = measuredKind<BurdenValues>({
  name: 'tmb',
  columns: {
    tmb: DECIMAL,
    tmb_lower: DECIMAL,
    tmb_upper: DECIMAL,
    tmb_mutations: { ...DECIMAL, type: 'integer' },
    tmb_megabases: DECIMAL,
  },
  figure: ({ tmb }) => (tmb == null ? undefined : `${tmb}/Mb`),
  value: ({ tmb, tmb_lower, tmb_upper }, language) =>
    translator(language)('biomarkers:tmb.value', {
      tmb: formatDecimal(tmb, language),
      lower: formatDecimal(tmb_lower, language),
      upper: formatDecimal(tmb_upper, language),
    }),
  basis: ({ tmb_mutations, tmb_megabases, biomarker_threshold }, language) =>
    translator(language)(tmb_mutations == null ? 'biomarkers:tmb.territory' : 'biomarkers:tmb.basis', {
      mutations: tmb_mutations ?? 0,
      megabases: formatDecimal(tmb_megabases, language),
      threshold: formatDecimal(biomarker_threshold, language),
    }),
});
