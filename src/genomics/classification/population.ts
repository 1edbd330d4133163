import { FREQUENCY_EXCEPTIONS } from '../../core/filter/criteria.js';
import { isNotLoaded } from '../../core/format/variant-cell.js';
import type { Annotation } from '../../core/variants/variant.js';

const SETS = ['gnomad_g', 'gnomad_e'] as const;
const FIGURES = ['max', 'af', 'faf', 'an', 'hom', 'hemi', 'filter'] as const;
/** ClinGen's least for a frequency to count as benign evidence (Ghosh et al. 2018). */
export const LEAST_ALLELES = 2000;

export const POPULATION_COLUMNS = [
  ...(['gene', 'cdna', 'not_loaded'] as const),
  ...SETS.flatMap((set) => FIGURES.map((figure) => `${set}_${figure}` as const)),
];
export type PopulationRow = Pick<Annotation, (typeof POPULATION_COLUMNS)[number]>;

export interface Population {
  /** The highest frequency in any loaded set; 0 if none has seen the allele. */
  highest: number;
  /** The highest filtering frequency of a record that passed gnomAD's filters and rests on enough alleles. */
  proven: number;
  /** The most alleles that a passing record rests on; null if none says. */
  alleles: number | null;
  homozygotes: number;
  hemizygotes: number;
  isException: boolean;
}

/** Undefined where neither of gnomAD's sets is loaded. */
export function populationOf(row: PopulationRow): Population | undefined {
  const loaded = SETS.filter((set) => !isNotLoaded(row, `${set}_max`));
  if (loaded.length === 0) return undefined;
  const passed = loaded.filter((set) => (row[`${set}_filter`] ?? 'PASS') === 'PASS');
  const large = passed.filter((set) => (row[`${set}_an`] ?? LEAST_ALLELES) >= LEAST_ALLELES);
  const sizes = passed.flatMap((set) => row[`${set}_an`] ?? []);
  // Where no counts are known, the overall frequency stands in: one small group cannot swing it as far.
  const filtering = large.map((set) => row[`${set}_faf`] ?? row[`${set}_af`] ?? row[`${set}_max`] ?? 0);
  return {
    highest: Math.max(0, ...loaded.map((set) => row[`${set}_max`] ?? 0)),
    proven: Math.max(0, ...filtering),
    alleles: sizes.length > 0 ? Math.max(...sizes) : null,
    homozygotes: Math.max(0, ...passed.map((set) => row[`${set}_hom`] ?? 0)),
    hemizygotes: Math.max(0, ...passed.map((set) => row[`${set}_hemi`] ?? 0)),
    isException: FREQUENCY_EXCEPTIONS.some(([gene, cdna]) => gene === row.gene && cdna === row.cdna),
  };
}
