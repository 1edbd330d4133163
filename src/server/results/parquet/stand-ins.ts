import { FREQUENCY_EXCEPTIONS } from '../../../core/filter/criteria.js';
import { quoteText } from './duckdb.js';

export const EXCEPTED_CHANGES = FREQUENCY_EXCEPTIONS.map(([, cdna]) => quoteText(cdna)).join(', ');

/** Where a result or its source has no counts, these stand in for the filtering frequency, as in `populationOf`. */
export const STAND_INS: Record<string, string[] | undefined> = {
  gnomad_g_faf: ['gnomad_g_af', 'gnomad_g_max'],
  gnomad_e_faf: ['gnomad_e_af', 'gnomad_e_max'],
};
