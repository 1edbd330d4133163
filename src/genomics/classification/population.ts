import { FREQUENCY_EXCEPTIONS } from '../../core/filter/criteria.js';
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { Annotation } from '../../core/variants/variant.js';

export const POPULATION_COLUMNS = [
  ...(['gene', 'cdna', 'not_loaded', 'gnomad_g_max', 'gnomad_g_hom', 'gnomad_g_filter'] as const),
  ...(['gnomad_e_max', 'gnomad_e_hom', 'gnomad_e_filter'] as const),
];
export type PopulationRow = Pick<Annotation, (typeof POPULATION_COLUMNS)[number]>;

export interface Population {
  /** The highest frequency in any loaded set; 0 if none has seen the allele. */
  highest: number;
  /** The same over the records that passed gnomAD's filters, since only those can prove a variant common. */
  proven: number;
  homozygotes: number;
  isException: boolean;
}

/** Undefined where neither of gnomAD's sets is loaded. */
export function populationOf(row: PopulationRow): Population | undefined {
  const loaded = (['gnomad_g', 'gnomad_e'] as const).filter((set) => !isNotLoaded(row, `${set}_max`));
  if (loaded.length === 0) return undefined;
  const passed = loaded.filter((set) => (row[`${set}_filter`] ?? 'PASS') === 'PASS');
  return {
    highest: Math.max(0, ...loaded.map((set) => row[`${set}_max`] ?? 0)),
    proven: Math.max(0, ...passed.map((set) => row[`${set}_max`] ?? 0)),
    homozygotes: Math.max(0, ...passed.map((set) => row[`${set}_hom`] ?? 0)),
    isException: FREQUENCY_EXCEPTIONS.some(([gene, cdna]) => gene === row.gene && cdna === row.cdna),
  };
}
