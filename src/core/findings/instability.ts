import { formatDecimal } from '../format/values.js';
import { translator } from '../i18n/translate.js';
import { measuredKind, type BiomarkerValues } from './biomarker.js';

export interface InstabilityValues {
  msi_percent?: number;
  msi_unstable?: number;
  /** The repeats that were read deeply enough. */
  msi_sites?: number;
}
export type Instability = InstabilityValues & BiomarkerValues;

const COUNT = { type: 'integer', origin: 'annotation', optional: true } as const;

/** Microsatellite instability. */
export const INSTABILITY = measuredKind<InstabilityValues>({
  name: 'msi',
  columns: { msi_percent: { ...COUNT, type: 'decimal' }, msi_unstable: COUNT, msi_sites: COUNT },
  figure: ({ msi_percent }) => (msi_percent == null ? undefined : `${msi_percent}%`),
  value: ({ msi_percent }, language) =>
    translator(language)('biomarkers:msi.value', { percent: formatDecimal(msi_percent, language) }),
  basis: ({ msi_unstable, msi_sites, biomarker_threshold }, language) =>
    translator(language)(msi_unstable == null ? 'biomarkers:msi.territory' : 'biomarkers:msi.basis', {
      unstable: msi_unstable ?? 0,
      sites: msi_sites ?? 0,
      threshold: formatDecimal(biomarker_threshold, language),
    }),
});
